package io.ringsql.driver.columns;

/** Names one column under a key. In a family with super columns, its parent is one of those. */
public record ColumnPath(ColumnParent parent, Object name) {}
