package io.ringsql.driver.columns;

import io.ringsql.storage.PublicApi;

/** Names one column under a key. In a family with super columns, its parent is one of those. */
@PublicApi
public record ColumnPath(ColumnParent parent, Object name) {}
