package io.ringsql.adapter.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.collect.Sets;
import io.ringsql.adapter.script.Engine.Outcome;
import io.ringsql.adapter.script.Engine.Value;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One statement or expression of a {@link Script}, and what it must do.
 *
 * <pre>
 * !bind TYPE VALUE | ...   prepare it, with these parameters or with none
 * !maxrows N               call setMaxRows
 * !plan KIND...            the kind of each table access that EXPLAIN shows, in any order
 * !shows TEXT | ...        its result has each text, in place of a list of rows
 * !rows N                  it has this many rows, in place of a list of them
 * !count N                 its update count
 * !warning STATE           it warns so. Without this it must not warn
 * !maywarn STATE           it may warn so, as only some stores do
 * !error STATE WORD...     it fails so, with each word in the message
 * !only STORE              it runs on this store alone, named as in its URL
 * !except STORE            it runs on every store but this; postgres is the server's port
 * </pre>
 */
public record Step(
    String place,
    String sql,
    boolean isExpression,
    List<String> rows,
    Map<String, String> directives) {
  private static final Set<String> DIRECTIVES =
      Set.of(
          "bind", "maxrows", "plan", "shows", "rows", "count", "warning", "maywarn", "error",
          "only", "except");
  private static final Pattern ACCESS = Pattern.compile("\\bRead \\S+ kind=(\\w+)");

  private static final String TYPE_MARK = " :: ";

  void verify(Engine engine) {
    try {
      assertThat(directives.keySet()).as("directives").isSubsetOf(DIRECTIVES);
      if (!appliesTo(engine.store())) {
        return;
      }
      if (directives.containsKey("plan")) {
        verifyPlan(engine);
      }
      if (directives.containsKey("error")) {
        verifyError(engine);
      } else {
        verifyOutcome(run(engine));
      }
    } catch (SQLException | RuntimeException | AssertionError e) {
      throw new AssertionError(place + "\n" + sql + "\n" + e, e);
    }
  }

  private boolean appliesTo(String store) {
    return directives.getOrDefault("only", store).equals(store)
        && !store.equals(directives.get("except"));
  }

  private void verifyPlan(Engine engine) throws SQLException {
    String plan = String.join("\n", engine.execute("EXPLAIN " + sql, parameters(), 0).rows());
    assertThat(ACCESS.matcher(plan).results().map(access -> access.group(1)))
        .as("%s", plan)
        .containsExactlyInAnyOrderElementsOf(split("plan", " "));
  }

  private void verifyError(Engine engine) {
    List<String> expected = split("error", " ");
    SQLException error = catchThrowableOfType(SQLException.class, () -> run(engine));
    assertThat((Throwable) error).as("the error").isNotNull();
    assertThat(error.getSQLState()).as("%s", error.getMessage()).isEqualTo(expected.get(0));
    expected.stream().skip(1).forEach(word -> assertThat(error.getMessage()).contains(word));
  }

  private void verifyOutcome(Outcome outcome) {
    if (directives.containsKey("shows")) {
      assertThat(String.join("\n", outcome.rows())).contains(split("shows", " | "));
    } else if (directives.containsKey("rows")) {
      assertThat(outcome.rows()).hasSize(Integer.parseInt(directives.get("rows")));
    } else {
      assertThat(outcome.rows()).isEqualTo(rows);
    }
    if (directives.containsKey("count")) {
      assertThat(outcome.count()).as("count").isEqualTo(Integer.parseInt(directives.get("count")));
    }
    assertThat(Sets.difference(outcome.warnings(), Set.copyOf(split("maywarn", " "))))
        .as("warnings")
        .isEqualTo(Set.copyOf(split("warning", " ")));
  }

  private Outcome run(Engine engine) throws SQLException {
    return isExpression
        ? new Outcome(List.of(written(engine.evaluate(sql))), -1, Set.of())
        : engine.execute(sql, parameters(), maxRows());
  }

  /**
   * Text is in quotes, which tell it from a number or NULL. The type is there if it is expected.
   */
  private String written(Value value) {
    String text = value.text();
    if (text == null) {
      text = "NULL";
    } else if (value.type().equals("TEXT")) {
      text = "'" + text.replace("'", "''") + "'";
    }
    boolean withType = rows.stream().anyMatch(row -> row.contains(TYPE_MARK));
    return withType ? text + TYPE_MARK + value.type() : text;
  }

  private @Nullable List<Object> parameters() {
    return directives.containsKey("bind")
        ? split("bind", " | ").stream().map(Step::parameter).toList()
        : null;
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
