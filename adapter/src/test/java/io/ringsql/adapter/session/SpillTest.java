package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.session.settings.ClientPolicy;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.storage.error.SqlState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A session's queries in too little memory. */
final class SpillTest extends SessionFixture {
  private static final String SORT = "SELECT s FROM t ORDER BY s DESC";

  @BeforeEach
  void load() {
    run("CREATE TABLE t (p INT, c INT, n INT, s TEXT, PRIMARY KEY (p, c))");
    run(
        "INSERT INTO t SELECT n / 2, MOD(n, 2), n, 'the text of row ' || n FROM GENERATE_SERIES(0, 11999) x(n)");
    session = connect("fullScan=allow&maxQueryMemory=256KB");
  }

  @Test
  void maxSpillBoundsTheFilesOrTurnsThemOff() {
    assertThat(rows(SORT)).startsWith("the text of row 9999 / the text of row 9998 / ");
    run("SET maxSpill = '64KB'");
    assertFails(
        SqlState.SPILL_LIMIT_EXCEEDED,
        "65,536 bytes of temporary files (maxSpill)",
        () -> rows(SORT));
    run("SET maxSpill = 0");
    assertThat(rows("SHOW maxSpill")).isEqualTo("0");
    assertFails(SqlState.OUT_OF_MEMORY, "maxQueryMemory", () -> rows(SORT));
  }

  @Test
  void aServersClientCanOnlyLowerIt() {
    ConnectionUrl served =
        ConnectionUrl.parse("jdbc:ringsql:embedded:" + folder + "?maxSpill=1GB", new Properties());
    ClientPolicy policy = new ClientPolicy(served, false);
    session = connect(policy.admit(Map.of(), "ann", Protocol.JDBC));

    run("SET maxSpill = '1MB'");
    run("RESET maxSpill");
    assertThat(rows("SHOW maxSpill")).isEqualTo("1GB");
    assertFails(SqlState.NOT_PERMITTED, "maxSpill", () -> run("SET maxSpill = '2GB'"));
    assertFails(
        SqlState.NOT_PERMITTED,
        "maxSpill",
        () -> policy.admit(Map.of("maxSpill", "2GB"), "ann", Protocol.JDBC));
  }

  @Test
  void explainAnalyzeSaysWhatSpilled() {
    assertThat(rows("EXPLAIN ANALYZE SELECT DISTINCT s FROM t ORDER BY s"))
        .containsPattern(
            "Spilled [\\d,]+ KB for sorts, [\\d,]+ KB for joins and groups; temporary files took");
    assertThat(rows("EXPLAIN ANALYZE " + SORT + " LIMIT 5")).doesNotContain("Spilled");
  }

  @Test
  void inFindsItsValuesInAFile() {
    String sql =
        """
        SELECT COUNT(*) FILTER (WHERE one), COUNT(*) FILTER (WHERE NOT one), COUNT(*) FILTER (WHERE pair IS NULL)
        FROM (SELECT 3 * n IN (SELECT n + 1 FROM t) one, (60 * n, NULLIF(1, 1)) IN (SELECT n + 1, c FROM t) pair
          FROM t WHERE MOD(n, 50) = 0)
        """;

    assertThat(rows(sql)).isEqualTo("80|160|4");
    assertThat(rows("EXPLAIN ANALYZE " + sql)).contains("for rows to read again");
  }

  @Test
  void aCorrelatedSubqueryFindsItsRowsInAFile() {
    String sql =
        "SELECT SUM(CARDINALITY(ARRAY(SELECT b.s FROM t b WHERE b.n / 100 = a.n AND b.c = 1))) FROM t a WHERE a.p IN (0, 59, 60)";

    assertThat(rows(sql)).isEqualTo("200");
    assertThat(rows("EXPLAIN ANALYZE " + sql)).contains("for rows to read again");
  }

  @Test
  void aLimitOnEachOfManyPartitionsSpills() {
    String sql =
        "SELECT COUNT(*), SUM(c) FROM (SELECT * FROM t WHERE MOD(n, 4) > 0 PER PARTITION LIMIT 1)";

    assertThat(rows(sql)).isEqualTo("6000|3000");
    assertThat(rows("EXPLAIN ANALYZE " + sql)).contains("Spilled");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void oneNamelessFileLastsUntilAnyEnd() throws IOException {
    List<String> before = openFiles();
    Cursor closed = ((Result.Rows) run(SORT)).cursor();
    assertThat(openFiles()).hasSize(before.size() + 1).allMatch(name -> name.endsWith("(deleted)"));
    closed.close();
    assertThat(openFiles()).isEqualTo(before);

    ExecutionOptions options = request();
    Cursor cancelled = ((Result.Rows) session.prepare(SORT).execute(List.of(), options)).cursor();
    options.cancellation().cancel();
    assertFails(SqlState.CANCELLED, "cancelled", () -> cancelled.next(5));
    assertThat(openFiles()).isEqualTo(before);

    assertThat(rows("SELECT 1 WHERE 'x' NOT IN (SELECT s FROM t)")).isEqualTo("1");
    assertFails(
        SqlState.DIVISION_BY_ZERO,
        "zero",
        () -> rows("SELECT 1 / (n - 9000), s FROM (SELECT * FROM t ORDER BY s LIMIT 99999)"));
    assertThat(openFiles()).isEqualTo(before);
  }

  private static List<String> openFiles() throws IOException {
    List<String> names = new ArrayList<>();
    try (Stream<Path> links = Files.list(Path.of("/proc/self/fd"))) {
      for (Path link : links.toList()) {
        try {
          names.add(Files.readSymbolicLink(link).toString());
        } catch (NoSuchFileException ignored) {
          // Another thread has closed it.
        }
      }
    }
    return names.stream().filter(name -> name.contains("ringsql-rows")).sorted().toList();
  }
}
