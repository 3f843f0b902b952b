package io.ringsql.storage.cassandra.cql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.Identifiers;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.ElementEdit;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the statements that make changes to one partition. Their expiry must be a TTL by now.
 *
 * @param stamped whether each states its timestamp. Those of a lightweight transaction may not
 */
record ChangeStatements(Table table, List<ByteBuffer> key, boolean stamped) {
  /** Each table's last INSERT, since most have the same text as the one before. */
  private static final Cache<Table, InsertText> LAST_INSERTS =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  private record InsertForm(
      int keyWidth, List<TableColumn> cells, String condition, boolean stamped) {}

  private record InsertText(InsertForm form, String text) {}

  static ChangeStatements to(Table table, PartitionKey key, boolean stamped) {
    return new ChangeStatements(
        table, CqlValues.encode(table.partitionKey(), key.values()), stamped);
  }

  /** The INSERT of a whole row lists {@code inserted}, and leaves unset those that it lacks. */
  List<Cql> of(Change change, List<TableColumn> inserted) {
    if (change instanceof Change.Delete delete) {
      return delete(delete);
    } else if (change instanceof Change.Elements elements) {
      return List.of(where(edit(elements), elements).build());
    }
    Change.Put put = (Change.Put) change;
    if (put.readsFirst()) {
      return count(put);
    } else if (put.marksRow()) {
      boolean wholeRow = put.clustering().size() == table.clustering().size();
      return List.of(insert(put, wholeRow ? inserted : put.columns(), ""));
    }
    return put.columns().isEmpty() ? List.of() : List.of(where(set(update(put), put), put).build());
  }

  /** Returns an INSERT of a key and of {@code cells}, with the values that {@code put} has. */
  Cql insert(Change.Put put, List<TableColumn> cells, String condition) {
    List<@Nullable ByteBuffer> values = new ArrayList<>(key);
    values.addAll(CqlValues.encode(table.clustering(), put.clustering()));
    boolean same = cells.equals(put.columns());
    for (int i = 0; i < cells.size(); i++) {
      int position = same ? i : put.columns().indexOf(cells.get(i));
      values.add(position < 0 ? Cql.UNSET : cell(put, position));
    }
    if (stamped) {
      values.add(CqlValues.encode(ScalarType.BIGINT, put.timestamp()));
    }
    values.add(CqlValues.encode(ScalarType.INT, put.ttl()));
    InsertForm form = new InsertForm(put.clustering().size(), cells, condition, stamped);
    InsertText last = LAST_INSERTS.getIfPresent(table);
    if (last == null || !last.form.equals(form)) {
      last = new InsertText(form, insertText(put, cells, condition));
      LAST_INSERTS.put(table, last);
    }
    return new Cql(last.text, values);
  }

  private String insertText(Change.Put put, List<TableColumn> cells, String condition) {
    List<TableColumn> columns = new ArrayList<>(table.partitionKey());
    columns.addAll(table.clustering().subList(0, put.clustering().size()));
    columns.addAll(cells);
    CqlBuilder cql = new CqlBuilder().add("INSERT INTO ").table(table);
    cql.add(" (").nameAll(columns).add(") VALUES (");
    for (int i = 0; i < columns.size(); i++) {
      cql.add(i == 0 ? "" : ", ").value(columns.get(i).type(), null);
    }
    return using(cql.add(")").add(condition), put).build().text();
  }

  /** Starts an UPDATE, as far as its SET. */
  CqlBuilder update(Change.OfRow change) {
    return using(new CqlBuilder().add("UPDATE ").table(table), change).add(" SET ");
  }

  static CqlBuilder set(CqlBuilder cql, Change.Put put) {
    for (int i = 0; i < put.columns().size(); i++) {
      TableColumn column = put.columns().get(i);
      cql.add(i == 0 ? "" : ", ").name(column).add(" = ").value(column.type(), cell(put, i));
    }
    return cql;
  }

  /** CQL refuses to name a row when only the partition's cells change. */
  CqlBuilder where(CqlBuilder cql, Change.OfRow change) {
    boolean onlyStatic = change.columns().stream().allMatch(TableColumn::isStatic);
    return where(
        cql, onlyStatic ? List.of() : CqlValues.encode(table.clustering(), change.clustering()));
  }

  CqlBuilder where(CqlBuilder cql, List<ByteBuffer> clustering) {
    return cql.whereEqual(table.partitionKey(), key).whereEqual(table.clustering(), clustering);
  }

  private CqlBuilder edit(Change.Elements change) {
    TableColumn column = change.column();
    ElementEdit edit = change.edit();
    DataType type = edit.operandType(column.type());
    ByteBuffer operand = edit.operand() == null ? null : CqlValues.encode(type, edit.operand());
    CqlBuilder cql =
        (change.clears() ? new CqlBuilder().add("DELETE ") : update(change)).name(column);
    return switch (edit.operation()) {
      case CLEAR -> deletingAt(cql.add(" FROM ").table(table), change);
      case ADD, APPEND -> cql.add(" = ").name(column).add(" + ").value(type, operand);
      case PREPEND -> cql.add(" = ").value(type, operand).add(" + ").name(column);
      case REMOVE -> cql.add(" = ").name(column).add(" - ").value(removed(column.type()), operand);
      case SET ->
          (column.type() instanceof StructType struct
                  ? cql.add(".").add(Identifiers.quote(struct.fieldNames().get(edit.position())))
                  : cql.add("[").marker(edit.position()).add("]"))
              .add(" = ")
              .value(type, operand);
    };
  }

  /** CQL takes a map's keys as a frozen set, which is laid out as a list is. */
  private static DataType removed(DataType column) {
    return column instanceof MapType map ? new SequenceType.SetOf(map.key(), true) : column;
  }

  /** Adds to counters, or deletes them. Neither takes a timestamp or a TTL. */
  private List<Cql> count(Change.Put put) {
    List<Cql> statements = new ArrayList<>();
    for (int i = 0; i < put.columns().size(); i++) {
      TableColumn counter = put.columns().get(i);
      ByteBuffer amount = cell(put, i);
      CqlBuilder cql = new CqlBuilder();
      if (amount == null) {
        cql.add("DELETE ").name(counter).add(" FROM ").table(table);
      } else {
        cql.add("UPDATE ").table(table).add(" SET ").name(counter);
        cql.add(" = ").name(counter).add(" + ").marker(amount);
      }
      List<Object> row = counter.isStatic() ? List.of() : put.clustering();
      statements.add(where(cql, CqlValues.encode(table.clustering(), row)).build());
    }
    return statements;
  }

  private List<Cql> delete(Change.Delete delete) {
    // A transaction takes no IN, which a row at zero would need for both signs.
    if (!stamped && delete.slice().isSingleRow(table)) {
      return List.of(
          deleteRow(CqlValues.encode(table.clustering(), delete.slice().start().prefix())).build());
    }
    List<Cql> statements = new ArrayList<>();
    for (Restriction rows : Restriction.covering(table, List.of(delete.slice()))) {
      CqlBuilder cql = deletingAt(new CqlBuilder().add("DELETE FROM ").table(table), delete);
      rows.addTo(cql.whereEqual(table.partitionKey(), key), table);
      statements.add(cql.build());
    }
    return statements;
  }

  private CqlBuilder deletingAt(CqlBuilder cql, Change change) {
    return stamped && !table.hasCounters()
        ? cql.add(" USING TIMESTAMP ").marker(change.timestamp())
        : cql;
  }

  CqlBuilder deleteRow(List<ByteBuffer> clustering) {
    return where(new CqlBuilder().add("DELETE FROM ").table(table), clustering);
  }

  /** A TTL of 0 is always stated, since without one the table's default would apply. */
  private CqlBuilder using(CqlBuilder cql, Change.OfRow change) {
    cql.add(" USING ");
    if (stamped) {
      cql.add("TIMESTAMP ").marker(change.timestamp()).add(" AND ");
    }
    return cql.add("TTL ").marker(change.ttl());
  }

  private static @Nullable ByteBuffer cell(Change.Put put, int position) {
    Object value = put.values().get(position);
    return value == null ? null : CqlValues.encode(put.columns().get(position).type(), value);
  }
}
