package io.ringsql.adapter.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.RingSqlException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * In a process with a small heap, what does not fit is spilled, or if spilling is off, refused
 * before the heap runs out.
 */
final class SmallHeapTest {
  private static final String NINE_MILLION_ROWS =
      "WITH big AS (SELECT a.i * 3000 + b.i AS k, a.i || '-' || b.i AS s FROM n a, n b WHERE a.p = 0 AND b.p = 0) ";

  private static final List<Map.Entry<String, String>> ANSWERS =
      List.of(
          Map.entry("SELECT * FROM big ORDER BY s", "53200"),
          Map.entry("SELECT k, MAX(s), AVG(k) FROM big GROUP BY k", "53200"),
          Map.entry("SELECT STRING_AGG(s, ',') FROM big", "53200"),
          Map.entry("SELECT COUNT(*) FROM big a JOIN big b USING (s)", "53200"),
          Map.entry("SELECT SUM(k) OVER (ORDER BY s ROWS 5 PRECEDING) FROM big", "53200"),
          Map.entry("SELECT s FROM big INTERSECT ALL SELECT s FROM big", "53200"),
          Map.entry("SELECT 1 WHERE 'a' NOT IN (SELECT s FROM big)", "53200"),
          Map.entry("SELECT ARRAY(SELECT s FROM big)", "53200"),
          Map.entry("SELECT CARDINALITY(STRING_TO_ARRAY(REPEAT('a,', 4000000), ','))", "54000"),
          Map.entry("SELECT CARDINALITY(STRING_TO_ARRAY(REPEAT('a,', 2000000), ','))", "2000001"),
          Map.entry("SELECT SPLIT_PART(REPEAT('a,', 4000000), ',', -2)", "a"),
          Map.entry(
              "SELECT k FROM (SELECT * FROM big LIMIT 1000000) ORDER BY k, s LIMIT 2", "0 / 1"));

  private static final String MILLION = "(SELECT * FROM big LIMIT 1000000)";
  private static final List<Map.Entry<String, String>> SPILLED =
      List.of(
          Map.entry(
              "SELECT MAX(r) FROM (SELECT RANK() OVER (ORDER BY s) r FROM " + MILLION + ")",
              "1000000"),
          Map.entry("SELECT COUNT(DISTINCT s) FROM " + MILLION, "1000000"));

  @Test
  void queriesFailOrFit(@TempDir Path folder) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java,
                "-Xmx64m",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeapTest.class.getName(),
                folder.toString())
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(new String(process.getInputStream().readAllBytes(), UTF_8).lines())
          .containsSequence(
              Stream.concat(ANSWERS.stream(), SPILLED.stream()).map(Map.Entry::getValue).toList());
    } finally {
      process.destroyForcibly().waitFor();
    }
  }

  public static void main(String[] arguments) {
    SessionFixture database = new SessionFixture() {};
    database.folder = Path.of(arguments[0]);
    database.open();
    database.run("SET maxSpill = 0");
    database.run("CREATE TABLE n (p INT, i INT, PRIMARY KEY (p, i))");
    database.run("INSERT INTO n VALUES " + SessionFixture.list(3000, i -> "(0, " + i + ")", ","));
    print(database, ANSWERS);
    database.run("RESET maxSpill");
    print(database, SPILLED);
    database.close();
  }

  private static void print(SessionFixture database, List<Map.Entry<String, String>> answers) {
    for (Map.Entry<String, String> answer : answers) {
      try {
        System.out.println(database.rows(NINE_MILLION_ROWS + answer.getKey()));
      } catch (RingSqlException e) {
        System.out.println(e.state().code());
      }
    }
  }
}
