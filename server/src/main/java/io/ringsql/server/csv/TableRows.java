package io.ringsql.server.csv;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.ringsql.adapter.value.Conversions;
import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.MutationCheck;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a file as rows of a table: the header names columns, whose types read the fields.
 */
final class TableRows implements AutoCloseable {
  private static final int PLAIN_DATE_LENGTH = "2001-01-08".length();

  private final Table table;
  private final CsvRecords records;
  private final List<Column> columns;
  private final List<Column> regularColumns;
  private final int[] keyFields;
  private long charactersRead;

  TableRows(Table table, CsvSource source) {
    this.table = table;
    this.records = new CsvRecords(source);
    try {
      @Nullable String[] header = records.next();
      if (header == null) {
        throw SqlState.INVALID_DATA.error(
            "%s is empty: its first line must name the columns", source.name());
      }
      this.columns = readHeader(header);
    } catch (RuntimeException e) {
      records.close();
      throw e;
    }
    this.regularColumns = columns.stream().filter(column -> !column.isKey()).toList();
    this.keyFields = table.primaryKey().stream().mapToInt(columns::indexOf).toArray();
  }

  /** Returns the columns in the order of each row's values. */
  List<Column> columns() {
    return columns;
  }

  long line() {
    return records.line();
  }

  long charactersRead() {
    return charactersRead;
  }

  /** Returns the next row, as values that the table can hold, or null at the end. */
  @Nullable List<@Nullable Object> next() {
    @Nullable String[] fields = records.next();
    if (fields == null) {
      return null;
    }
    if (fields.length != columns.size()) {
      throw SqlState.INVALID_DATA.error(
          "%s: the header names %d columns, but this row has %d",
          records.place(), columns.size(), fields.length);
    }
    List<@Nullable Object> row = new ArrayList<>(fields.length);
    for (int i = 0; i < fields.length; i++) {
      try {
        row.add(read(fields[i], columns.get(i)));
      } catch (RingSqlException e) {
        throw e.state()
            .error(e, "%s, column %s: %s", records.place(), columns.get(i).name(), e.getMessage());
      }
    }
    checkStorable(row);
    return row;
  }

  /** Returns a row's primary key, in a form that is equal exactly when the store's keys are. */
  List<Object> key(List<@Nullable Object> row) {
    List<Object> key = new ArrayList<>(keyFields.length);
    for (int field : keyFields) {
      Object value = requireNonNull(row.get(field));
      if (value instanceof BigDecimal decimal && columns.get(field).type() == ScalarType.DECIMAL) {
        value = decimal.stripTrailingZeros();
      } else if (value instanceof Double number && number == 0) {
        value = 0.0;
      } else if (value instanceof Float number && number == 0) {
        value = 0.0f;
      }
      key.add(value);
    }
    return key;
  }

  @Override
  public void close() {
    records.close();
  }

  private @Nullable Object read(@Nullable String field, Column column) {
    if (field == null || (field.isEmpty() && !hasEmptyValue(column.type()))) {
      if (column.isKey()) {
        throw SqlState.MISSING_KEY.error("the field is empty, but a key column needs a value");
      }
      return null;
    }
    charactersRead += field.length();
    Object value = Conversions.toStored(field, column.type());
    boolean longDate = value instanceof LocalDate && field.length() > PLAIN_DATE_LENGTH;
    if (longDate && !Conversions.convert(field, LocalTime.class).equals(LocalTime.MIDNIGHT)) {
      throw SqlState.INVALID_DATETIME.error(
          "%s has a time of day, which a DATE would lose", ValueText.excerpt(field));
    }
    return value;
  }

  /**
   * Some programs quote every field, and in a column of numbers their {@code ""} can only be NULL.
   */
  private static boolean hasEmptyValue(DataType type) {
    return type == ScalarType.TEXT || type == ScalarType.ASCII || type == ScalarType.BLOB;
  }

  /** Puts a row to the store's own check, so that the load cannot stop at it. */
  private void checkStorable(List<@Nullable Object> row) {
    List<Object> key = new ArrayList<>(keyFields.length);
    for (int field : keyFields) {
      key.add(requireNonNull(row.get(field)));
    }
    List<@Nullable Object> values = new ArrayList<>(regularColumns.size());
    for (int i = 0; i < row.size(); i++) {
      if (!columns.get(i).isKey()) {
        values.add(row.get(i));
      }
    }
    int split = table.partitionKey().size();
    Change put = new Change.Put(key.subList(split, key.size()), regularColumns, values, true, 0, 0);
    try {
      PartitionKey partition = PartitionKey.of(table, key.subList(0, split));
      MutationCheck.check(new Mutation(table, partition, List.of(put)), Instant.EPOCH);
    } catch (RingSqlException e) {
      throw e.state().error(e, "%s: %s", records.place(), e.getMessage());
    }
  }

  private List<Column> readHeader(@Nullable String[] header) {
    List<Column> named = new ArrayList<>();
    for (String field : header) {
      Column column = column(field == null ? "" : field.strip());
      if (named.contains(column)) {
        throw SqlState.DUPLICATE_COLUMN.error(
            "%s: the header names column %s twice", records.place(), column.name());
      }
      named.add(column);
    }
    for (Column key : table.primaryKey()) {
      if (!named.contains(key)) {
        throw SqlState.MISSING_KEY.error(
            "%s: the header lacks the key column %s", records.place(), key.name());
      }
    }
    return named;
  }

  private Column column(String name) {
    List<Column> alike =
        table.columns().stream().filter(column -> column.name().equalsIgnoreCase(name)).toList();
    return table
        .findColumn(name)
        .or(() -> alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty())
        .orElseThrow(
            () ->
                SqlState.NO_SUCH_COLUMN.error(
                    "%s: %s has no column %s. The first line must name columns, separated by commas: %s",
                    records.place(),
                    table.qualifiedName(),
                    ValueText.excerpt(name),
                    table.columns().stream().map(Column::name).collect(joining(","))));
  }
}
