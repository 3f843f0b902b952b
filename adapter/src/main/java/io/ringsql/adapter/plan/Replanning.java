package io.ringsql.adapter.plan;

import io.ringsql.storage.schema.Table;
import java.util.Set;

/**
 * The means to plan a query again by the sizes of its tables, and what tells if that is worthwhile.
 *
 * @param streams whether its plan by keys returns rows while its joins still run
 * @param wholePartitions the tables of which that plan reads partitions that a join could narrow
 */
public record Replanning(Replanner planner, boolean streams, Set<Table> wholePartitions) {}
