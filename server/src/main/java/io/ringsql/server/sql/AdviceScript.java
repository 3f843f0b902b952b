package io.ringsql.server.sql;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import io.ringsql.adapter.parse.shape.ScriptSplitter;
import io.ringsql.storage.type.Identifiers;
import io.ringsql.tools.output.Console;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Prints the advice on some queries as a script, in which all but the statements is a comment. */
public record AdviceScript(Connection connection, Console console) {
  private static final int LINE_WIDTH = 96;
  private static final int EXCERPT_LENGTH = 80;

  /** A statement, and what the script calls it. */
  public record Query(String sql, String label) {}

  public static List<Query> queriesIn(String script) {
    return ScriptSplitter.split(script).stream()
        .map(each -> new Query(each.sql(), "line " + each.line() + ": " + excerpt(each.sql())))
        .toList();
  }

  /** Returns the user's statements that were rejected or flagged, each after a USE. */
  public List<Query> recentScans() throws SQLException {
    List<Query> queries = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT keyspace_name, statement FROM system.queries WHERE verdict <> 'passed'"
                    + " GROUP BY 1, 2 ORDER BY 1 NULLS FIRST, MIN(id)")) {
      while (rows.next()) {
        String keyspace = rows.getString(1);
        String sql = rows.getString(2);
        if (keyspace != null) {
          queries.add(new Query("USE " + Identifiers.quote(keyspace), "USE " + keyspace));
        }
        // What only defines something, such as a summary, was flagged once and is done.
        if (!sql.matches("(?is)\\s*(CREATE|ALTER|REFRESH)\\b.*")) {
          queries.add(new Query(sql, excerpt(sql)));
        }
      }
    }
    return queries;
  }

  public void print(List<Query> queries) throws SQLException {
    if (queries.isEmpty() || !printAdvice(queries)) {
      comment("No query here needs a change.");
    }
    console.checkOutput();
  }

  private boolean printAdvice(List<Query> queries) throws SQLException {
    String sql = "EXPLAIN ADVICE FOR ?" + ", ?".repeat(queries.size() - 1);
    boolean hasRows = false;
    try (PreparedStatement advise = connection.prepareStatement(sql)) {
      for (int i = 0; i < queries.size(); i++) {
        advise.setString(i + 1, queries.get(i).sql());
      }
      for (ResultSet rows = advise.executeQuery(); rows.next(); hasRows = true) {
        String statement = rows.getString("statement");
        comment(statement == null ? "No advice for" : "For");
        for (String number : Splitter.on(", ").split(rows.getString("queries"))) {
          comment("  " + queries.get(Integer.parseInt(number) - 1).label());
        }
        comment(rows.getString("cost"));
        console.out().println(statement == null ? "" : statement + ";\n");
      }
    }
    return hasRows;
  }

  /** A line break in a name or a literal would end the comment, and let the rest run. */
  private void comment(String text) {
    text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ")
        .replaceAll("(.{1," + LINE_WIDTH + "})(?: +|$)", "$1\n")
        .lines()
        .forEach(line -> console.out().println("-- " + line));
  }

  private static String excerpt(String sql) {
    return Ascii.truncate(sql.strip().replaceAll("\\s+", " "), EXCERPT_LENGTH, "...");
  }
}
