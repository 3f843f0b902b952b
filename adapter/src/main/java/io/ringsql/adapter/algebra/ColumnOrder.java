package io.ringsql.adapter.algebra;

import io.ringsql.storage.schema.Column;

/** One key of an ORDER BY, as a stored column. */
public record ColumnOrder(Column column, boolean descending, boolean nullsLow) {}
