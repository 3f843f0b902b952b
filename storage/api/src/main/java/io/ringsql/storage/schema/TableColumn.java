package io.ringsql.storage.schema;

import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import org.jspecify.annotations.Nullable;

/**
 * A table's column.
 *
 * @param id names the column in stored cells. A table never gives an id out twice, so the cells of
 *     a dropped column cannot show under a new one of the same name
 * @param descending whether a clustering column sorts its rows from high to low
 */
public record TableColumn(
    int id, String name, DataType type, Role role, boolean descending, ColumnRules rules) {
  /** The part that a column plays in its table. */
  public enum Role {
    PARTITION_KEY,
    CLUSTERING,
    REGULAR,
    /** Has one cell for a whole partition, which each of its rows shows. */
    STATIC
  }

  public TableColumn(int id, String name, DataType type, Role role, boolean descending) {
    this(id, name, type, role, descending, ColumnRules.NONE);
  }

  public TableColumn withRules(ColumnRules changed) {
    return new TableColumn(id, name, type, role, descending, changed);
  }

  TableColumn withName(String changed) {
    return new TableColumn(id, changed, type, role, descending, rules);
  }

  /** Whether {@code SELECT *}, an INSERT without names and the metadata leave the column out. */
  public boolean isHidden() {
    return rules.hiddenKey() || rules.phase() == ColumnRules.Phase.FILLING;
  }

  /** Whether the definition promises every row a value. Only a key's promise binds CQL clients. */
  public boolean isDeclaredNotNull() {
    return isKey() || (rules.notNull() && rules.phase() == ColumnRules.Phase.READY);
  }

  public boolean isKey() {
    return role == Role.PARTITION_KEY || role == Role.CLUSTERING;
  }

  public boolean isStatic() {
    return role == Role.STATIC;
  }

  public boolean isCounter() {
    return type.equals(ForeignType.COUNTER);
  }

  /** Compares two of this column's values in the order in which a partition stores them. */
  public int compareStored(Object left, Object right) {
    return descending ? type.compare(right, left) : type.compare(left, right);
  }

  /**
   * Tests the id first, so that a search among a table's columns passes over the others at once.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableColumn that
        && id == that.id
        && name.equals(that.name)
        && type.equals(that.type)
        && role == that.role
        && descending == that.descending
        && rules.equals(that.rules);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
