package io.ringsql.driver.columns;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.PublicApi;
import org.jspecify.annotations.Nullable;

/**
 * What holds columns under a key: a family's whole row, or one super column of it.
 *
 * @param family a table of the connection's keyspace, named exactly as {@code SHOW TABLES} does
 */
@PublicApi
public record ColumnParent(String family, @Nullable Object superName) {
  public static ColumnParent of(String family) {
    return new ColumnParent(family, null);
  }

  public ColumnParent superColumn(Object name) {
    return new ColumnParent(family, requireNonNull(name, "The super column's name is null"));
  }

  public ColumnPath column(Object name) {
    return new ColumnPath(this, name);
  }
}
