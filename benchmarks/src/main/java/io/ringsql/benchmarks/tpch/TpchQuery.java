package io.ringsql.benchmarks.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One of the 22 queries, in words that RingSQL, PostgreSQL, DuckDB and Trino all take. */
public record TpchQuery(int number, String sql) {
  private static final int COUNT = 22;

  public static List<TpchQuery> all() throws IOException {
    List<TpchQuery> queries = new ArrayList<>();
    for (int number = 1; number <= COUNT; number++) {
      String resource = "queries/q" + number + ".sql";
      String text = Resources.toString(Resources.getResource(TpchTable.class, resource), UTF_8);
      queries.add(new TpchQuery(number, portable(text)));
    }
    return queries;
  }

  /**
   * Returns this for a system that reads money as DOUBLE, as Trino does from Cassandra. Query 15
   * adds up the same numbers twice, in any order, and needs the two sums to be equal.
   */
  public TpchQuery forDoubles() {
    return new TpchQuery(
        number,
        sql.replaceFirst("(sum\\(.*\\)) AS total_revenue", "round($1, 4) AS total_revenue"));
  }

  private static String portable(String trino) {
    return trino
        .replaceFirst("--.*", "")
        // Query 6.
        .replaceAll("decimal '([0-9.]+)'", "$1")
        // Query 11. The word is reserved in standard SQL.
        .replaceAll("\\bvalue\\b", "\"value\"")
        // Query 15. Trino cannot keep a view in Cassandra.
        .replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);(.*);", "WITH revenue AS ($1)$2")
        // Query 20.
        .replaceAll("date\\(('[0-9-]+')\\)", "DATE $1")
        .strip();
  }
}
