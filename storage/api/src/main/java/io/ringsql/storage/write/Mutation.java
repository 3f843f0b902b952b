package io.ringsql.storage.write;

import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.schema.Table;
import java.util.List;

/** Changes to one partition, which are applied together or not at all. */
public record Mutation(Table table, PartitionKey key, List<Change> changes) {}
