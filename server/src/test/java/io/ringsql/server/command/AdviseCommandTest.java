package io.ringsql.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdviseCommandTest extends CommandTest {
  private static final String ALLOW = "SET fullScan = allow;";

  @BeforeEach
  void createTables() {
    sql(
        "csv",
        """
        CREATE TABLE visit (site TEXT, at TIMESTAMP, id INT, page TEXT, "User" TEXT, ms INT,
          PRIMARY KEY (site, at, id));
        CREATE TABLE site (name TEXT PRIMARY KEY, owner TEXT);
        CREATE TABLE unused (name TEXT PRIMARY KEY, owner TEXT);
        INSERT INTO site VALUES ('a', 'ann'), ('b', 'bo');
        INSERT INTO visit VALUES ('a', '2024-01-31 23:30', 1, '/', 'Ann', 10),
          ('a', '2024-02-01', 2, '/', '', 25), ('b', '2024-02-01 09:00', 3, '/buy', NULL, NULL),
          ('b', '2024-02-09', 4, '/', 'ANN', 100)""");
  }

  @Test
  void oneSummaryServesSeveralQueries() throws IOException {
    assertThat(
            follow(
                """
                SELECT COUNT(*), ROUND(100.0 * COUNT(*) FILTER (WHERE ms <= 25) / COUNT(*)) FROM visit;
                SELECT DATE_TRUNC('month', at), MAX(ms) FROM visit GROUP BY 1 ORDER BY 1;
                SELECT AVG(ms) FROM visit WHERE at >= '2024-02-01' AND at < '2024-02-05';
                SELECT COUNT(DISTINCT (site, page)) FROM visit;
                SELECT site, SUM(ms) FROM visit WHERE page = '/' GROUP BY 1 ORDER BY 1;
                SELECT name FROM site WHERE owner LIKE '%n'"""))
        .containsExactlyInAnyOrder(
            "CREATE MATERIALIZED VIEW public.visit_by_at_day",
            "CREATE MATERIALIZED VIEW public.visit_by_site_page",
            "ALTER TABLE public.site WITH scannable = true;");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT id FROM visit WHERE page = '/buy' | CREATE INDEX ON public.visit (page)
          SELECT name FROM unused WHERE owner = 'x' | CREATE INDEX ON public.unused (owner)
          SELECT id FROM visit WHERE LOWER("User") = 'ann' ORDER BY 1 | visit_by_lower_user
          SELECT DISTINCT ON (site) site, id FROM visit ORDER BY site, at DESC | visit_result
          SELECT page, MEDIAN(ms) FROM visit GROUP BY 1 ORDER BY 1 -- why | visit_result
          SELECT id, id FROM visit ORDER BY (ms + 1) * 2 DESC NULLS LAST LIMIT 2 | visit_result
          SELECT /*+ FULL_SCAN */ 1 FROM site WHERE FALSE UNION SELECT MIN(ms) FROM visit | visit_totals
          SELECT name FROM unused WHERE name = 'a' AND 1 < (SELECT AVG(ms) FROM visit) | visit_totals
          SELECT 'x' NOT IN (SELECT page FROM visit) | visit_by_page
          SELECT DATE_TRUNC('month', at::timestamp), COUNT(*) FROM visit GROUP BY 1 ORDER BY 1 | visit_by_at_day
          SELECT COUNT(*) FILTER (WHERE at >= CURRENT_DATE - 7) FROM visit | visit_by_at_day
          SELECT COUNT(*) FROM visit WHERE at >= '2024-02-01 06:00' | visit_by_at_hour
          SELECT COUNT(*) FROM visit WHERE at >= NOW() - INTERVAL '1 day' | CREATE INDEX ON public.visit (at)
          SELECT "User" LIKE 'A%', SUM(CASE WHEN ms > 20 THEN 1 ELSE 0 END) FROM visit WHERE ms % 5 <> 1 GROUP BY 1 ORDER BY 1 | visit_by_like_user
          """)
  void eachKindOfQueryGetsItsKindOfAdvice(String query, String advice) throws IOException {
    assertThat(follow(query)).singleElement().asString().contains(advice);
  }

  @Test
  void aFilterThatKeepsAnExpressionFromFailingStaysInItsSummary() throws IOException {
    assertThat(
            follow(
                """
        SELECT SUM(100 / (ms - 10)) FROM visit WHERE ms + 0 = 25;
        SELECT ms, site, COUNT(*) FROM visit GROUP BY 1, 2 ORDER BY 1, 2"""))
        .hasSize(2);
  }

  @Test
  void aParameterIsNeverFixedInASummary() throws IOException {
    String script =
        String.join("\n", advise("SELECT COUNT(*) FROM visit WHERE ms + 1 > ? AND at >= ?").out());
    assertThat(script).contains("ms + 1 AS", "DATE_TRUNC('day', at)").doesNotContain("\nWHERE");
  }

  @Test
  void whatGetsNoAdviceIsOnlyAComment() throws IOException {
    Outcome outcome =
        advise("SELECT * FROM visit; SELECT \"a\nDROP TABLE site;\" FROM visit; DELETE FROM visit");
    assertThat(outcome.out()).allMatch(line -> line.isEmpty() || line.startsWith("-- "));
    assertThat(String.join("\n", outcome.out()))
        .containsSubsequence("No index or summary", "Error 42", "Only a plain query");
  }

  @Test
  void aQueryThatPassesNeedsNothing() throws IOException {
    assertThat(advise("SELECT id FROM visit WHERE site = 'a'").out())
        .containsExactly("-- No query here needs a change.");
  }

  @Test
  void withoutAFileItNeedsAServer() {
    assertFails(run("advise", url()), "Only a server remembers statements");
  }

  /**
   * Runs what is advised, checks that the queries then pass, and returns each statement's start.
   */
  private List<String> follow(String queries) throws IOException {
    List<String> expected = sql("csv", ALLOW + queries);
    List<String> script = advise(queries).out();
    sql("csv", String.join("\n", script));
    assertThat(sql("csv", queries.replace("/*+ FULL_SCAN */", ""))).isEqualTo(expected);
    return script.stream().filter(line -> line.matches("(CREATE|ALTER) .*")).toList();
  }

  private Outcome advise(String queries) throws IOException {
    Path file = Files.writeString(folder.resolve("queries.sql"), queries);
    Outcome outcome = run("advise", url(), file.toString());
    assertThat(outcome.status()).as(outcome.toString()).isZero();
    return outcome;
  }
}
