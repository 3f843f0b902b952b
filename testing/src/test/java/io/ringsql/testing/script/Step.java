package io.ringsql.testing.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * One statement of a {@link Script}, and what it must do.
 *
 * <pre>
 * !bind TYPE VALUE | ...   prepare it, with these parameters or with none
 * !maxrows N               call setMaxRows
 * !plan KIND...            the kind of each table access that EXPLAIN shows, in any order
 * !shows TEXT | ...        its result has each text, in place of a list of rows
 * !rows N                  it has this many rows, in place of a list of them
 * !count N                 its update count
 * !warning STATE           it warns so. Without this it must not warn
 * !error STATE WORD...     it fails so, with each word in the message
 * !only STORE              it runs on this store alone, named as in its URL
 * !except STORE            it runs on every store but this
 * </pre>
 */
public record Step(String place, String sql, List<String> rows, Map<String, String> directives) {
  private static final Set<String> DIRECTIVES =
      Set.of(
          "bind", "maxrows", "plan", "shows", "rows", "count", "warning", "error", "only",
          "except");
  private static final Pattern ACCESS = Pattern.compile("\\bRead \\S+ kind=(\\w+)");

  private record Outcome(List<String> rows, int count, Set<String> warnings) {}

  /** Runs the statement and checks it. A fetch size of 0 is the default one. */
  public void verify(Connection connection, int fetchSize) {
    try {
      assertThat(directives.keySet()).as("directives").isSubsetOf(DIRECTIVES);
      if (!appliesTo(connection.getMetaData().getURL().split(":", -1)[2])) {
        return;
      }
      if (directives.containsKey("plan")) {
        verifyPlan(connection);
      }
      if (directives.containsKey("error")) {
        verifyError(connection, fetchSize);
      } else {
        verifyOutcome(execute(connection, sql, fetchSize, maxRows()));
      }
    } catch (SQLException | AssertionError e) {
      throw new AssertionError(place + "\n" + sql + "\n" + e, e);
    }
  }

  private boolean appliesTo(String store) {
    return directives.getOrDefault("only", store).equals(store)
        && !store.equals(directives.get("except"));
  }

  private void verifyPlan(Connection connection) throws SQLException {
    String plan = String.join("\n", execute(connection, "EXPLAIN " + sql, 0, 0).rows);
    assertThat(ACCESS.matcher(plan).results().map(access -> access.group(1)))
        .as("%s", plan)
        .containsExactlyInAnyOrderElementsOf(split("plan", " "));
  }

  private void verifyError(Connection connection, int fetchSize) {
    List<String> expected = split("error", " ");
    SQLException error =
        catchThrowableOfType(
            SQLException.class, () -> execute(connection, sql, fetchSize, maxRows()));
    assertThat((Throwable) error).as("the error").isNotNull();
    assertThat(error.getSQLState()).as("%s", error.getMessage()).isEqualTo(expected.get(0));
    expected.stream().skip(1).forEach(word -> assertThat(error.getMessage()).contains(word));
  }

  private void verifyOutcome(Outcome outcome) {
    if (directives.containsKey("shows")) {
      assertThat(String.join("\n", outcome.rows)).contains(split("shows", " | "));
    } else if (directives.containsKey("rows")) {
      assertThat(outcome.rows).hasSize(Integer.parseInt(directives.get("rows")));
    } else {
      assertThat(outcome.rows).isEqualTo(rows);
    }
    if (directives.containsKey("count")) {
      assertThat(outcome.count).as("count").isEqualTo(Integer.parseInt(directives.get("count")));
    }
    assertThat(outcome.warnings).as("warnings").isEqualTo(Set.copyOf(split("warning", " ")));
  }

  private Outcome execute(Connection connection, String text, int fetchSize, int maxRows)
      throws SQLException {
    boolean prepared = directives.containsKey("bind");
    try (Statement statement =
        prepared ? connection.prepareStatement(text) : connection.createStatement()) {
      statement.setFetchSize(fetchSize);
      statement.setMaxRows(maxRows);
      boolean isQuery =
          prepared ? bind((PreparedStatement) statement).execute() : statement.execute(text);
      List<String> found = isQuery ? TextRows.of(statement.getResultSet()) : List.of();
      Set<String> warnings = new HashSet<>();
      for (SQLWarning next = statement.getWarnings(); next != null; next = next.getNextWarning()) {
        warnings.add(next.getSQLState());
      }
      return new Outcome(found, statement.getUpdateCount(), warnings);
    }
  }

  private PreparedStatement bind(PreparedStatement statement) throws SQLException {
    List<String> parameters = split("bind", " | ");
    for (int i = 0; i < parameters.size(); i++) {
      statement.setObject(i + 1, parameter(parameters.get(i)));
    }
    return statement;
  }

  private static Object parameter(String text) {
    String[] words = text.split(" ", 2);
    return switch (words[0]) {
      case "null" -> null;
      case "int" -> Integer.valueOf(words[1]);
      case "long" -> Long.valueOf(words[1]);
      case "decimal" -> new BigDecimal(words[1]);
      case "text" -> words[1];
      case "date" -> LocalDate.parse(words[1]);
      case "instant" -> Instant.parse(words[1]);
      case "uuid" -> UUID.fromString(words[1]);
      default -> throw new IllegalArgumentException("Unknown kind of parameter: " + text);
    };
  }

  private int maxRows() {
    return Integer.parseInt(directives.getOrDefault("maxrows", "0"));
  }

  private List<String> split(String directive, String separator) {
    String text = directives.getOrDefault(directive, "");
    return text.isEmpty() ? List.of() : List.of(text.split(Pattern.quote(separator), -1));
  }
}
