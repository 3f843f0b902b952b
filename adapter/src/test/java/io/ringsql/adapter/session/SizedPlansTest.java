package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.plan.estimate.TableStatistics;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which plan an execution takes, on small tables that are given out to be large. */
class SizedPlansTest extends SessionFixture {
  private static final String JOIN =
      "SELECT COUNT(*) FROM sized_dim d JOIN sized_fact f ON f.k = d.k WHERE d.v < ?";

  @BeforeEach
  void fill() {
    session = connect("fullScan=allow");
    run("CREATE TABLE sized_dim (k INT PRIMARY KEY, v INT, w INT)");
    run("CREATE TABLE sized_fact (k INT, n INT, v INT, PRIMARY KEY (k, n))");
    run("INSERT INTO sized_dim SELECT n, n, MOD(n, 2) FROM GENERATE_SERIES(0, 999) AS s(n)");
    run("INSERT INTO sized_fact SELECT n / 2, n, MOD(n, 10) FROM GENERATE_SERIES(0, 1999) AS s(n)");
    assume(100_000, 1_000_000);
  }

  @AfterEach
  void forgetSizes() {
    System.clearProperty(property("sized_dim"));
    System.clearProperty(property("sized_fact"));
  }

  @Test
  void looksUpForFewRowsAndScansForMany() {
    assertThat(plan(JOIN, 1)).contains("Lookup join", "sized_fact kind=LOOKUP");
    assertThat(plan(JOIN, 500))
        .contains(
            "(holds right; estimated rows: 1,000,000 left, 50,000 right)",
            "sized_fact kind=FULL_SCAN");
    assertThat(plan(JOIN, 1)).contains("Lookup join");
    assertThat(rows(JOIN, 500)).isEqualTo("1000");
    String in = "SELECT COUNT(*) FROM sized_fact WHERE k IN (SELECT k FROM sized_dim WHERE v < ?)";
    assertThat(plan(in, 1)).contains("sized_fact kind=LOOKUP");
    assertThat(plan(in, 500)).contains("Join SEMI", "sized_fact kind=FULL_SCAN");
  }

  @Test
  void plansAnewWhenSizesHaveChangedMuch() {
    assertThat(plan(JOIN, 900)).contains("1,000,000 left, 90,000 right");
    assume(110_000, 1_100_000);
    assertThat(plan(JOIN, 900)).contains("1,000,000 left, 90,000 right");
    assume(100_000, 5_000_000);
    assertThat(plan(JOIN, 900)).contains("5,000,000 left");
    forgetSizes();
    assertThat(plan(JOIN, 900)).contains("Lookup join").doesNotContain("estimated");
  }

  @Test
  void scansOnlyWhatEachConnectionMay() {
    assertThat(plan(JOIN, 500)).contains("sized_fact kind=FULL_SCAN");
    for (String policy : List.of("reject", "warn")) {
      session = connect("scanTables=public.sized_dim&fullScan=" + policy);
      assertThat(plan(JOIN, 500)).contains("sized_fact kind=LOOKUP");
      Result.Rows result = (Result.Rows) run(JOIN, 500);
      result.cursor().close();
      assertThat(result.warnings()).isEmpty();
      assertThat(plan(JOIN.replace("SELECT", "SELECT /*+ FULL_SCAN */"), 500))
          .contains("sized_fact kind=FULL_SCAN");
    }
    for (String limit : List.of("maxScanRows=1500", "maxReadRows=2500")) {
      session = connect("fullScan=allow&" + limit);
      assertThat(rows(JOIN, 500)).isEqualTo("1000");
    }
  }

  @Test
  void keepsThePlanByKeysWhereItStopsEarlyOrLocks() {
    String rows = "SELECT f.n FROM sized_dim d JOIN sized_fact f ON f.k = d.k WHERE d.v < 500";
    assertThat(plan(rows)).contains("estimated");
    assertThat(plan(rows + " LIMIT 5")).doesNotContain("estimated");
    assertThat(plan(rows + " FOR UPDATE")).doesNotContain("estimated");
    assertThat(plan(rows + " AND f.v < RAND() * 10")).doesNotContain("estimated");
  }

  @Test
  void raisesNoErrorForRowsThatLookupsLeaveOut() {
    run("INSERT INTO sized_fact VALUES (5000, 0, -1)");
    String total =
        "SELECT COUNT(*) FROM sized_dim d JOIN sized_fact f ON f.k + 0 = d.k AND f.k = d.k WHERE 10 / (f.v + 1) > 5 AND d.v >= 0";
    assertThat(plan(total)).contains("estimated");
    assertThat(rows(total)).isEqualTo("200");
    // Once rows have been returned, it would be too late to change plans.
    assertThat(plan(total.replace("COUNT(*)", "f.n"))).doesNotContain("estimated");
    assertFails(SqlState.DIVISION_BY_ZERO, "zero", () -> rows(total.replace("+ 1", "+ 0")));
  }

  @Test
  void raisesNoSuchErrorInALaterPartOfAUnion() {
    run("INSERT INTO sized_fact VALUES (5000, 0, -1)");
    String query =
        "SELECT 7 UNION ALL SELECT COUNT(*) FROM sized_dim d WHERE d.v >= 0"
            + " AND (SELECT SUM(10 / (f.v + 1)) FROM sized_fact f WHERE f.k = d.k) > 10";

    assertThat(rows(query)).isEqualTo("7 / 200");
  }

  @Test
  void runsThePlanByKeysIfTheOtherDoesNotFitInMemory() {
    run("ALTER TABLE sized_fact ADD note TEXT");
    run("UPDATE /*+ FULL_SCAN */ sized_fact SET note = REPEAT('x', 10000) || CAST(n AS TEXT)");
    assume(10_000_000, 1_000);
    session = connect("fullScan=allow&maxQueryMemory=8MB&maxSpill=0");
    String query =
        "SELECT COUNT(*) FROM sized_dim d LEFT JOIN sized_fact f ON f.k = d.k"
            + " WHERE d.v + 0 < 5 AND COALESCE(f.note, '') <> CAST(d.w AS TEXT)";

    assertThat(plan(query)).contains("holds right");
    assertThat(rows(query)).isEqualTo("10");
  }

  @Test
  void startsNoScanBeyondItsLimit() {
    assume(10, 1_000_000);
    session = connect("fullScan=allow&maxScanRows=1500");

    assertThat(plan("SELECT COUNT(*) FROM sized_dim WHERE v IN (SELECT v FROM sized_fact)"))
        .doesNotContain("estimated");
  }

  @Test
  void joinsTheCountsAndSumsOfASelectList() {
    String query =
        "SELECT (SELECT COUNT(*) FROM sized_fact WHERE v = d.k), (SELECT SUM(n) FROM sized_fact WHERE v = d.k) FROM sized_dim d";

    assertThat(plan(query)).contains("Join LEFT").doesNotContain("Subquery");
    assertThat(rows(query).split(" / ")).hasSize(1000).contains("200|199000", "0|NULL");
  }

  @Test
  void mergesTheListsOfOneColumn() {
    String query = "SELECT COUNT(*) FROM sized_dim WHERE v IN (1, 2) OR v IN (2, 3) OR v = 5";

    assertThat(plan(query)).contains("store filter: v IN (1, 2, 3, 5)");
    assertThat(rows(query)).isEqualTo("4");
  }

  @Test
  void givesEachTableItsPartOfAnOr() {
    String query =
        "SELECT COUNT(*) FROM sized_dim d, sized_fact f"
            + " WHERE (f.k = d.k AND d.v < 100 AND f.v > 8) OR (f.k = d.k AND d.v > 899 AND f.v < 2)";
    assertThat(plan(query))
        .contains(
            "store filter: v < 100 OR v > 899", "store filter: v > 8 OR v < 2", "ON (k = k) AND");
    assertThat(rows(query)).isEqualTo("60");
  }

  @Test
  void turnsSubqueriesIntoJoins() {
    String counted =
        "SELECT COUNT(*) FROM sized_dim d WHERE (SELECT COUNT(*) FROM sized_fact WHERE v = d.k) = 0";
    assertThat(plan(counted)).contains("Join LEFT", "GROUP BY v").doesNotContain("Subquery");
    assertThat(rows(counted)).isEqualTo("990");
    String absent = "SELECT COUNT(*) FROM sized_dim WHERE v NOT IN (SELECT v FROM sized_fact)";
    assertThat(plan(absent)).contains("Join ANTI");
    assertThat(rows(absent)).isEqualTo("990");
    run("INSERT INTO sized_fact VALUES (0, -1, NULL)");
    assertThat(rows(absent)).isEqualTo("0");
  }

  @Test
  void aggregatesBeforeAJoinThatKeepsEveryRow() {
    String query =
        "SELECT d.w, COUNT(f.n), SUM(f.n) FROM sized_dim d LEFT JOIN sized_fact f ON f.v = d.k GROUP BY d.w ORDER BY 1";
    assertThat(plan(query)).containsPattern("Join LEFT.*Aggregate.*GROUP BY v");
    assertThat(rows(query)).isEqualTo("0|1000|999000 / 1|1000|1000000");
  }

  @Test
  void ordersSixtyFourTables() {
    String query =
        "SELECT COUNT(*) FROM sized_dim t0 "
            + list(63, i -> "JOIN sized_dim t%s ON t%1$s.v = t%s.k".formatted(i + 1, i / 2), " ");
    assertThat(plan(query).split("estimated rows")).hasSize(64);
    assertThat(rows(query)).isEqualTo("1000");
  }

  private String plan(String query, Object... parameters) {
    return rows("EXPLAIN " + query, parameters);
  }

  private static void assume(long dimensions, long facts) {
    System.setProperty(property("sized_dim"), Long.toString(dimensions));
    System.setProperty(property("sized_fact"), Long.toString(facts));
  }

  private static String property(String table) {
    return TableStatistics.ASSUMED_ROWS + ".public." + table;
  }
}
