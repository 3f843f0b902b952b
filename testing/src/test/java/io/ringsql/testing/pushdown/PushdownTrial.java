package io.ringsql.testing.pushdown;

import static io.ringsql.storage.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.testing.pushdown.RandomTable.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Sends the same random statements through two connections, one with pushdown and one without, and
 * compares their answers. Each has a keyspace of its own, so updates and deletes are compared too.
 * Only the one with pushdown has indexes.
 */
public final class PushdownTrial {
  private static final int STATEMENTS = 25;
  private static final int JOINS = 6;
  private static final int PARTIAL_JOINS = 4;
  private static final int JOINS_BY_SIZE = 4;
  private static final int AGGREGATES = 10;
  private static final int PARTITION_LIMITS = 6;
  private static final int FIRST_ROWS = 8;
  private static final int WINDOWS = 4;
  private static final List<String> JOIN_FORMS =
      List.of(
          "JOIN t b ON ",
          "LEFT JOIN t b ON ",
          "WHERE EXISTS (SELECT 1 FROM t b WHERE ",
          "WHERE NOT EXISTS (SELECT 1 FROM t b WHERE ");

  private final int seed;
  private final Random random;
  private final RandomTable table;
  private final Connection pushed;
  private final Connection unpushed;

  public PushdownTrial(int seed, Connection pushed, Connection unpushed) {
    this.seed = seed;
    // The first numbers from neighbouring seeds are alike.
    this.random = new Random(seed * 0x9e3779b97f4a7c15L);
    this.table = new RandomTable(seed, random);
    this.pushed = pushed;
    this.unpushed = unpushed;
  }

  /** Fills the table. Some of its cells and rows expire a second later, so fill many at once. */
  public void fill() {
    compare(table.create(), true);
    createIndex(table.indexed().get(0));
    define("CREATE INDEX ON t (" + table.indexedParts().get(0) + ")");
    compare(table.insert(30), true);
    for (int i = 0; i < 4 * table.statics().size(); i++) {
      compare(table.insertStatic(), true);
    }
    assertThat(compareContents()).isNotEmpty();
    compare(update(" USING TTL 1", table.primaryKey()), true);
    compare(table.insert(8).add(" USING TTL 1"), true);
    compare(new Sql().add("CREATE TABLE timer (k INT PRIMARY KEY)"), true);
    compare(new Sql().add("INSERT INTO timer VALUES (1) USING TTL 1"), true);
  }

  public void run() throws SQLException, InterruptedException {
    awaitExpiry();
    createIndex(table.indexed().get(1));
    define("CREATE INDEX ON t (" + table.indexedParts().get(1) + ")");
    compareContents();
    for (int i = 1; i <= STATEMENTS; i++) {
      if (i % 5 == 0) {
        compare(change(), true);
        compareContents();
        compare(table.insert(5).add(random.nextBoolean() ? " USING TTL 3600" : ""), true);
      } else if (random.nextBoolean()) {
        compare(select(someColumns()), false);
      } else {
        compare(sorted(), true);
      }
    }
    for (int i = 0; i < JOINS; i++) {
      compare(joined(random.nextInt(JOIN_FORMS.size()), "*"), false);
    }
    for (int i = 0; i < PARTIAL_JOINS && table.partitionKey().size() > 1; i++) {
      compare(partlyJoined(i % 2 == 0), false);
    }
    for (int i = 0; i < AGGREGATES; i++) {
      compare(aggregated(i % 2 == 0), false);
    }
    for (int i = 0; i < PARTITION_LIMITS; i++) {
      compare(firstOfEachPartition(i % 3), false);
    }
    for (int i = 0; i < FIRST_ROWS && !table.clustering().isEmpty(); i++) {
      compare(i % 2 == 0 ? extremes() : ranked(random.nextInt(3)), false);
    }
    try (AssumedRows unused = new AssumedRows(pushed, Map.of("t", 1_000_000L))) {
      for (int i = 0; i < JOINS_BY_SIZE; i++) {
        compare(i % 2 == 0 ? aggregated(true) : withTotalOfEqualRows(), false);
      }
    }
    for (int i = 0; i < WINDOWS && !table.clustering().isEmpty(); i++) {
      compare(windowed(), false);
    }
  }

  /** Windows that the stored order may serve, with functions that give peers the same value. */
  private Sql windowed() {
    List<Field> clustering = table.clustering();
    int parting = random.nextInt(clustering.size());
    List<Field> keys = new ArrayList<>(table.partitionKey());
    keys.addAll(clustering.subList(0, parting));
    List<String> order = new ArrayList<>();
    for (Field key : clustering.subList(parting, clustering.size())) {
      order.add(key.name() + (key.descending() ^ (random.nextInt(6) == 0) ? " DESC" : ""));
    }
    String window =
        "OVER (PARTITION BY "
            + RandomTable.names(keys)
            + " ORDER BY "
            + String.join(", ", order)
            + ")";
    return perhapsWhere(
        "SELECT "
            + RandomTable.names(table.primaryKey())
            + ", RANK() "
            + window
            + ", CUME_DIST() "
            + window
            + " FROM t");
  }

  /** Aggregates that mostly need only the ends of each partition. */
  private Sql extremes() {
    List<Field> clustering = table.clustering();
    String column = clustering.get(random.nextInt(4) == 0 ? clustering.size() - 1 : 0).name();
    String calls =
        List.of("MIN(#)", "MAX(#)", "MIN(#), MAX(#)", "COUNT(DISTINCT p0)")
            .get(random.nextInt(4))
            .replace("#", column);
    String keys = RandomTable.names(sharedColumns());
    return random.nextInt(3) == 0
        ? perhapsWhere("SELECT " + calls + " FROM t")
        : perhapsWhere("SELECT " + keys + ", " + calls + " FROM t").add(" GROUP BY " + keys);
  }

  /** Selects only what it ranks by, so that rows which tie look the same. */
  private Sql ranked(int form) {
    String keys = RandomTable.names(sharedColumns());
    List<Field> sorted =
        table.clustering().subList(0, 1 + random.nextInt(table.clustering().size()));
    boolean reversed = random.nextBoolean();
    List<String> order = new ArrayList<>();
    for (Field key : sorted) {
      boolean descending = key.descending() ^ reversed ^ (random.nextInt(8) == 0);
      String nulls = List.of("", " NULLS FIRST", " NULLS LAST").get(random.nextInt(3));
      order.add(key.name() + (descending ? " DESC" : "") + nulls);
    }
    String by = String.join(", ", order);
    String columns = keys + ", " + RandomTable.names(sorted);
    if (form == 0) {
      return perhapsWhere("SELECT DISTINCT ON (" + keys + ") " + columns + " FROM t")
          .add(" ORDER BY " + keys + ", " + by);
    }
    String number = "ROW_NUMBER() OVER (PARTITION BY " + keys + " ORDER BY " + by + ")";
    Sql sql =
        form == 1
            ? perhapsWhere("SELECT " + columns + " FROM t").add(" QUALIFY " + number)
            : perhapsWhere("SELECT * FROM (SELECT " + columns + ", " + number + " AS n FROM t")
                .add(") WHERE n");
    return sql.add(List.of(" <= ", " < ", " = ").get(random.nextInt(3)))
        .parameter(random.nextInt(4));
  }

  /** Returns some of the partition key, and perhaps the static columns. */
  private List<Field> sharedColumns() {
    List<Field> key = table.partitionKey();
    List<Field> shared = new ArrayList<>(random.nextInt(4) == 0 ? key.subList(0, 1) : key);
    if (random.nextInt(4) == 0) {
      shared.addAll(table.statics());
    }
    return shared;
  }

  private Sql perhapsWhere(String select) {
    Sql sql = new Sql().add(select);
    return random.nextBoolean() ? where(sql, table.columns()) : sql;
  }

  private Sql firstOfEachPartition(int form) {
    String limit = " PER PARTITION LIMIT " + (1 + random.nextInt(2));
    if (form == 0) {
      return select(someColumns()).add(limit);
    } else if (form == 1) {
      return select(table.columns())
          .after("SELECT COUNT(*), MAX(" + table.regular().get(0).name() + ") FROM (")
          .add(limit + ")");
    }
    List<Field> shared = new ArrayList<>(table.partitionKey());
    shared.addAll(table.statics());
    return where(
        new Sql().add("SELECT DISTINCT " + RandomTable.names(shared) + " FROM t"), table.columns());
  }

  private void define(String text) {
    Sql sql = new Sql().add(text);
    try {
      sql.run(pushed, 0);
    } catch (SQLException e) {
      throw new AssertionError(context(sql) + e, e);
    }
  }

  private void createIndex(Field column) {
    String name = column.name();
    Sql lookup =
        new Sql()
            .add("EXPLAIN SELECT * FROM t WHERE " + name + " = ")
            .literal(column.domain().stored().get(0));
    define("CREATE INDEX ON t (" + name + ")");
    try {
      assertThat(String.join("\n", lookup.run(pushed, 0)))
          .as("%s", context(lookup))
          .contains("INDEX");
    } catch (SQLException e) {
      throw new AssertionError(context(lookup) + e, e);
    }
  }

  /** The timer's row was the last short-lived write, on the connection that is written to last. */
  private void awaitExpiry() {
    await(
        Duration.ofMillis(50),
        () -> new Sql().add("SELECT k FROM timer WHERE k = 1").run(pushed, 0).isEmpty());
  }

  /** Joins some of the table's rows to all of it, by its partition key and perhaps more. */
  private Sql joined(int form, String selected) {
    Sql sql = new Sql().add("WITH a AS (SELECT * FROM t");
    where(sql, table.columns()).add(") SELECT " + selected + " FROM a ");
    sql.add(JOIN_FORMS.get(form))
        .list(
            table.partitionKey(),
            " AND ",
            key -> sql.add("b." + key.name() + " = a." + key.name()));
    for (Field column : someColumns()) {
      if (random.nextInt(3) == 0) {
        String relation = List.of(" = ", " < ", " >= ", " <> ").get(random.nextInt(4));
        sql.add(" AND b." + column.name() + relation + "a." + column.name());
      }
    }
    return sql.add(JOIN_FORMS.get(form).contains("EXISTS") ? ")" : "");
  }

  /** Gives one part of the key from other rows, and the other perhaps from an argument. */
  private Sql partlyJoined(boolean inSubquery) {
    Sql sql = new Sql().add("WITH a AS (SELECT * FROM t");
    where(sql, table.columns())
        .add(
            inSubquery
                ? ") SELECT p0, (SELECT COUNT(*) FROM t WHERE p0 = a.p0 AND "
                : ") SELECT * FROM a LEFT JOIN (SELECT * FROM t WHERE ");
    new RandomCondition(table, table.columns(), random, sql)
        .writeOptional(table.partitionKey().get(1));
    return sql.add(inSubquery ? ") FROM a" : ") b ON b.p0 = a.p0");
  }

  /** Counts for each row those that agree with it in a column, whatever the type of that. */
  private Sql withTotalOfEqualRows() {
    String column = someColumns().get(0).name();
    Sql sql = new Sql().add("SELECT a.p0, (SELECT COUNT(*) FROM t");
    where(sql.add(" JOIN (SELECT " + column + " AS other FROM t"), table.columns());
    return sql.add(") b ON other = " + column + " WHERE other = a." + column + ") FROM t a");
  }

  /** Groups the rows of the table, or those of a join. */
  private Sql aggregated(boolean joins) {
    int form = random.nextInt(JOIN_FORMS.size());
    boolean showsBoth = joins && !JOIN_FORMS.get(form).contains("EXISTS");
    RandomAggregate aggregate =
        new RandomAggregate(table, showsBoth ? List.of("a", "b") : List.of("a"), random);
    Sql sql =
        joins
            ? joined(form, aggregate.selected())
            : new Sql().add("SELECT " + aggregate.selected() + " FROM t a");
    if (!joins && random.nextInt(4) > 0) {
      where(sql, table.columns());
    }
    return sql.add(aggregate.grouping());
  }

  /** A condition on the key alone makes a plain write, and any other a conditional one. */
  private Sql change() {
    List<Field> usable = random.nextBoolean() ? table.primaryKey() : table.columns();
    return random.nextBoolean()
        ? where(new Sql().add("DELETE /*+ FULL_SCAN */ FROM t"), usable)
        : update("", usable);
  }

  private Sql update(String using, List<Field> usable) {
    Field column = table.regular().get(random.nextInt(table.regular().size()));
    Sql sql = new Sql().add("UPDATE /*+ FULL_SCAN */ t" + using + " SET " + column.name() + " = ");
    return where(sql.literal(table.storable(column)), usable);
  }

  /** Selects only what it sorts by, so that rows which tie look the same. */
  private Sql sorted() {
    List<Field> clustering = table.clustering();
    List<Field> keys =
        clustering.isEmpty() || random.nextInt(4) == 0
            ? someColumns()
            : clustering.subList(0, 1 + random.nextInt(clustering.size()));
    boolean reversed = random.nextBoolean();
    Sql sql = select(keys);
    sql.add(" ORDER BY ")
        .list(
            keys,
            ", ",
            key -> {
              boolean descending = key.descending() ^ reversed ^ (random.nextInt(8) == 0);
              sql.add(key.name() + (descending ? " DESC" : ""));
            });
    if (random.nextInt(3) == 0) {
      sql.add(" PER PARTITION LIMIT ").parameter(1 + random.nextInt(2));
    }
    if (random.nextInt(4) > 0) {
      sql.add(" LIMIT " + (1 + random.nextInt(4)) + (random.nextInt(3) == 0 ? " OFFSET 1" : ""));
    }
    return sql;
  }

  private Sql select(List<Field> columns) {
    return where(
        new Sql().add("SELECT " + RandomTable.names(columns) + " FROM t"), table.columns());
  }

  private Sql where(Sql sql, List<Field> usable) {
    new RandomCondition(table, usable, random, sql.add(" WHERE ")).write();
    return sql;
  }

  private List<Field> someColumns() {
    List<Field> columns = new ArrayList<>(table.columns());
    Collections.shuffle(columns, random);
    return columns.subList(0, 1 + random.nextInt(columns.size()));
  }

  private List<String> compareContents() {
    return compare(new Sql().add("SELECT * FROM t"), false);
  }

  private List<String> compare(Sql sql, boolean ordered) {
    String context = context(sql);
    try {
      List<String> expected = sql.run(unpushed, 0);
      List<String> actual = sql.run(pushed, random.nextInt(3));
      if (ordered) {
        assertThat(actual).as("%s", context).isEqualTo(expected);
      } else {
        assertThat(actual).as("%s", context).containsExactlyInAnyOrderElementsOf(expected);
      }
      return actual;
    } catch (SQLException e) {
      throw new AssertionError(context + e, e);
    }
  }

  private String context(Sql sql) {
    return "Seed %s\n%s\nIndexes on %s and %s\n%s\n"
        .formatted(
            seed, table.create(), RandomTable.names(table.indexed()), table.indexedParts(), sql);
  }
}
