package io.ringsql.testing.pushdown;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** A random definition of table {@code t}, and the rows that were inserted into it. */
final class RandomTable {
  record Field(int index, String name, ValueDomain domain, boolean descending) {}

  private final Random random;
  private final List<Field> columns = new ArrayList<>();
  private final int partitionEnd;
  private final int keyEnd;
  private final List<Field> indexed;
  private final List<List<Object>> rows = new ArrayList<>();

  /** The columns take turns among the types, so a few tables in a row have every one. */
  RandomTable(int number, Random random) {
    this.random = random;
    partitionEnd = 1 + random.nextInt(2);
    keyEnd = partitionEnd + (number % 6 == 5 ? 0 : 1 + random.nextInt(3));
    int turn = number * 5;
    while (columns.size() < keyEnd + 3) {
      int index = columns.size();
      ValueDomain domain = ValueDomain.ALL.get(turn % ValueDomain.ALL.size());
      turn += 7;
      if (index >= partitionEnd || domain.fitsPartitionKey()) {
        String role = index < partitionEnd ? "p" : index < keyEnd ? "c" : "v";
        columns.add(new Field(index, role + index, domain, random.nextBoolean()));
      }
    }
    // Cassandra indexes neither a blob nor a whole partition key.
    List<Field> indexable = new ArrayList<>(columns.subList(partitionEnd == 1 ? 1 : 0, keyEnd + 3));
    indexable.removeIf(column -> column.domain.type().equals("BLOB"));
    Collections.shuffle(indexable, random);
    indexed = indexable.subList(0, 2);
  }

  List<Field> columns() {
    return columns;
  }

  List<Field> partitionKey() {
    return columns.subList(0, partitionEnd);
  }

  List<Field> clustering() {
    return columns.subList(partitionEnd, keyEnd);
  }

  List<Field> primaryKey() {
    return columns.subList(0, keyEnd);
  }

  List<Field> regular() {
    return columns.subList(keyEnd, columns.size());
  }

  List<Field> indexed() {
    return indexed;
  }

  List<Object> someRow() {
    return rows.get(random.nextInt(rows.size()));
  }

  Sql create() {
    Sql sql = new Sql().add("CREATE TABLE t (");
    columns.forEach(column -> sql.add(column.name + " " + column.domain.type() + ", "));
    sql.add("PRIMARY KEY ((" + names(partitionKey()) + ")");
    if (clustering().isEmpty()) {
      return sql.add("))");
    }
    return sql.add(", " + names(clustering()) + ")) WITH CLUSTERING ORDER BY (")
        .list(clustering(), ", ", c -> sql.add(c.name + (c.descending ? " DESC" : " ASC")))
        .add(")");
  }

  /** Most rows join a partition that already has one. */
  Sql insert(int count) {
    Sql sql = new Sql().add("INSERT INTO t (" + names(columns) + ") VALUES ");
    for (int i = 0; i < count; i++) {
      List<Object> row = new ArrayList<>();
      if (!rows.isEmpty() && random.nextInt(5) > 0) {
        row.addAll(someRow().subList(0, partitionEnd));
      }
      columns.subList(row.size(), columns.size()).forEach(column -> row.add(storable(column)));
      rows.add(row);
      sql.add(i == 0 ? "(" : ", (").list(row, ", ", sql::parameter).add(")");
    }
    return sql;
  }

  Object storable(Field column) {
    List<?> values = column.domain.stored();
    return column.index >= keyEnd && random.nextInt(4) == 0
        ? null
        : values.get(random.nextInt(values.size()));
  }

  static String names(List<Field> fields) {
    return fields.stream().map(Field::name).collect(joining(", "));
  }
}
