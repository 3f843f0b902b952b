package io.ringsql.benchmarks.tpch;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchTable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table of TPC-H with its primary key, whose first column is RingSQL's partition key. */
public enum Relation {
  REGION(TpchTable.REGION, "r_regionkey", null),
  NATION(TpchTable.NATION, "n_nationkey", null),
  SUPPLIER(TpchTable.SUPPLIER, "s_suppkey", "s_acctbal"),
  CUSTOMER(TpchTable.CUSTOMER, "c_custkey", "c_acctbal"),
  PART(TpchTable.PART, "p_partkey", "p_retailprice"),
  PARTSUPP(TpchTable.PART_SUPPLIER, "ps_partkey, ps_suppkey", "ps_supplycost"),
  ORDERS(TpchTable.ORDERS, "o_orderkey", "o_totalprice"),
  LINEITEM(TpchTable.LINE_ITEM, "l_orderkey, l_linenumber", "l_extendedprice");

  private final String name;
  private final String key;
  private final @Nullable String amount;

  Relation(TpchTable<?> table, String key, @Nullable String amount) {
    name = table.getTableName();
    this.key = key;
    this.amount = amount;
  }

  /** All but the 30 regions and nations, which have no sum of money. */
  static List<Relation> withAmounts() {
    return Stream.of(values()).filter(table -> table.amount != null).toList();
  }

  /** The sum of money that updates change. */
  String amount() {
    return requireNonNull(amount);
  }

  public String tableName() {
    return name;
  }

  TpchTable<?> generator() {
    return TpchTable.getTable(name);
  }

  List<String> key() {
    return List.of(key.split(", "));
  }

  /** The same words serve RingSQL, PostgreSQL and DuckDB. */
  public String create() {
    return "CREATE TABLE %s (%s, PRIMARY KEY (%s))".formatted(name, columns(), key);
  }

  /** For DuckDB, whose plans use no key. */
  String createWithoutKey() {
    return "CREATE TABLE %s (%s)".formatted(name, columns());
  }

  private String columns() {
    return generator().getColumns().stream()
        .map(column -> column.getColumnName() + " " + typeOf(column))
        .collect(joining(", "));
  }

  private static String typeOf(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> "BIGINT";
      case INTEGER -> "INT";
      case DATE -> "DATE";
      case DOUBLE -> "DECIMAL(15,2)";
      case VARCHAR -> "TEXT";
    };
  }
}
