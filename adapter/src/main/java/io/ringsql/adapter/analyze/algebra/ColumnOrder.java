package io.ringsql.adapter.analyze.algebra;

import io.ringsql.storage.schema.TableColumn;

/** One key of an ORDER BY, as a stored column. */
public record ColumnOrder(TableColumn column, boolean descending, boolean nullsLow) {}
