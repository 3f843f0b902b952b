package io.ringsql.adapter.plan.write;

import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.SizedValues;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.write.RowId;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns that a statement's rows give values for, and the checks on those values. */
public final class RowLayout {
  private final Table table;
  private final List<TableColumn> columns;
  private final int[] partitionKey;
  private final int[] clustering;
  private final int[] regular;
  private final boolean allStatic;
  private final boolean hasStatics;
  private final boolean constrained;
  private final List<TableColumn> regularColumns;

  public RowLayout(Table table, List<TableColumn> columns) {
    Set<TableColumn> seen = new HashSet<>();
    for (TableColumn column : columns) {
      if (!seen.add(column)) {
        throw SqlState.DUPLICATE_COLUMN.error("Column '%s' is written twice", column.name());
      }
    }
    this.table = table;
    this.columns = columns;
    this.regularColumns = columns.stream().filter(column -> !column.isKey()).toList();
    this.partitionKey = positions(table.partitionKey());
    this.allStatic =
        !regularColumns.isEmpty() && regularColumns.stream().allMatch(TableColumn::isStatic);
    boolean namesNoRow = allStatic && table.clustering().stream().noneMatch(columns::contains);
    this.clustering = positions(namesNoRow ? List.of() : table.clustering());
    this.hasStatics = table.hasStatics();
    this.constrained =
        table.columns().stream()
            .map(TableColumn::rules)
            .anyMatch(
                rules -> rules.notNull() || rules.size() != null || !rules.checks().isEmpty());
    this.regular =
        IntStream.range(0, columns.size()).filter(i -> !columns.get(i).isKey()).toArray();
  }

  public Table table() {
    return table;
  }

  public List<TableColumn> columns() {
    return columns;
  }

  public List<TableColumn> regularColumns() {
    return regularColumns;
  }

  /** Says whether rows of this layout mean the same in a later version of the table. */
  public boolean fits(Table later) {
    return (later.hasRules()
            ? later.columns().equals(table.columns())
            : later.columns().containsAll(columns))
        && later.primaryKey().equals(table.primaryKey())
        && later.defaultTtl() == table.defaultTtl();
  }

  /** Says whether the table refuses some values that its columns' types could hold. */
  public boolean isConstrained() {
    return constrained;
  }

  /** Says whether only static columns are written, which belong to a partition and to no row. */
  public boolean isAllStatic() {
    return allStatic;
  }

  /** Converts the first values of a row to their columns' types. Any after them are kept. */
  public @Nullable Object[] convert(@Nullable Object[] row, ZoneId zone) {
    @Nullable Object[] converted = row.clone();
    for (int i = 0; i < columns.size(); i++) {
      converted[i] = convert(row[i], columns.get(i), zone);
    }
    return converted;
  }

  public RowId rowId(@Nullable Object[] row) {
    return new RowId(table, partitionKey(row), clustering(row));
  }

  public PartitionKey partitionKey(@Nullable Object[] row) {
    PartitionKey key = PartitionKey.of(table, keyValues(row, partitionKey));
    if (key.isEmpty()) {
      throw SqlState.MISSING_KEY.error(
          "Partition key column '%s' cannot be empty", table.partitionKey().get(0).name());
    }
    return key;
  }

  /** Returns no values for the row that stands for a partition with only static cells. */
  public List<Object> clustering(@Nullable Object[] row) {
    boolean staticRow = hasStatics && Arrays.stream(clustering).allMatch(i -> row[i] == null);
    return staticRow ? List.of() : keyValues(row, clustering);
  }

  /** Returns the columns that a row without clustering values writes. Any others must be null. */
  public List<TableColumn> columnsOfStaticRow(@Nullable Object[] row) {
    List<TableColumn> given =
        regularColumns.stream().filter(column -> row[columns.indexOf(column)] != null).toList();
    boolean namesClustering = clustering.length > 0;
    if (namesClustering && (given.isEmpty() || !given.stream().allMatch(TableColumn::isStatic))) {
      throw nullKey(table.clustering().get(0));
    }
    return regularColumns.stream().filter(TableColumn::isStatic).toList();
  }

  /** Returns the values of {@code wanted}, which are some or all of the regular columns. */
  public List<@Nullable Object> values(@Nullable Object[] row, List<TableColumn> wanted) {
    int[] positions = wanted.size() == regular.length ? regular : positions(wanted);
    @Nullable Object[] values = new Object[positions.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = row[positions[i]];
    }
    return Arrays.asList(values);
  }

  private List<Object> keyValues(@Nullable Object[] row, int[] positions) {
    Object[] values = new Object[positions.length];
    for (int i = 0; i < values.length; i++) {
      Object value = row[positions[i]];
      if (value == null) {
        throw nullKey(columns.get(positions[i]));
      }
      values[i] = value;
    }
    return List.of(values);
  }

  private static RingSqlException nullKey(TableColumn column) {
    return SqlState.MISSING_KEY.error("Primary key column '%s' cannot be null", column.name());
  }

  /** Returns a value as its column stores it. */
  public static @Nullable Object convert(@Nullable Object value, TableColumn column, ZoneId zone) {
    if (value == null) {
      return null;
    }
    try {
      Object stored = Conversions.toStored(value, column.type(), zone);
      ColumnRules.TypeSize size = column.rules().size();
      stored = size == null ? stored : SizedValues.fit(stored, size);
      boolean isNull =
          column.type().isMultiCell() && (stored.equals(List.of()) || stored.equals(Map.of()));
      return isNull ? null : stored;
    } catch (RingSqlException e) {
      throw e.state().error(e, "Column '%s': %s", column.name(), e.getMessage());
    }
  }

  private int[] positions(List<TableColumn> wanted) {
    for (TableColumn column : wanted) {
      if (!columns.contains(column)) {
        throw SqlState.MISSING_KEY.error(
            "A row of %s needs a value for primary key column '%s'",
            table.qualifiedName(), column.name());
      }
    }
    return wanted.stream().mapToInt(columns::indexOf).toArray();
  }
}
