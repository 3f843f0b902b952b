package io.ringsql.storage.cassandra.cql;

import static io.ringsql.storage.type.Identifiers.quote;

import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one statement. Names are always quoted, and values always bound. */
final class CqlBuilder {
  private final StringBuilder text = new StringBuilder(256);
  private final List<@Nullable ByteBuffer> values = new ArrayList<>();
  private boolean restricted;

  static String qualified(String keyspace, String table) {
    return quote(keyspace) + "." + quote(table);
  }

  static String names(List<TableColumn> columns) {
    return new CqlBuilder().nameAll(columns).text.toString();
  }

  CqlBuilder add(String words) {
    text.append(words);
    return this;
  }

  CqlBuilder name(TableColumn column) {
    return add(quote(column.name()));
  }

  CqlBuilder nameAll(List<TableColumn> columns) {
    for (int i = 0; i < columns.size(); i++) {
      add(i == 0 ? "" : ", ").name(columns.get(i));
    }
    return this;
  }

  /** Adds the table's id as a comment, so that a table made anew gets new prepared statements. */
  CqlBuilder table(Table table) {
    return add(quote(table.keyspace()))
        .add(".")
        .add(quote(TableNames.of(table)))
        .add(" /* ")
        .add(Long.toHexString(table.id()))
        .add(" */");
  }

  /** Starts the WHERE clause, or its next condition. */
  CqlBuilder where() {
    add(restricted ? " AND " : " WHERE ");
    restricted = true;
    return this;
  }

  /** Requires the leading {@code columns} to equal {@code key}. */
  CqlBuilder whereEqual(List<TableColumn> columns, List<ByteBuffer> key) {
    for (int i = 0; i < key.size(); i++) {
      where().name(columns.get(i)).add(" = ").value(columns.get(i).type(), key.get(i));
    }
    return this;
  }

  /**
   * Adds a marker that states its type. The Java driver prepares a statement again unasked, so
   * without that a table made anew with other types would take these bytes as its own.
   */
  CqlBuilder value(DataType type, @Nullable ByteBuffer bytes) {
    if (!CqlValues.holdsForeign(type)) {
      add("(").add(DdlStatements.typeName(type)).add(")");
    }
    return marker(bytes);
  }

  CqlBuilder marker(@Nullable ByteBuffer bytes) {
    values.add(bytes);
    return add("?");
  }

  CqlBuilder marker(long number) {
    return marker(CqlValues.encode(ScalarType.BIGINT, number));
  }

  CqlBuilder marker(int number) {
    return marker(CqlValues.encode(ScalarType.INT, number));
  }

  Cql build() {
    return new Cql(text.toString(), values);
  }
}
