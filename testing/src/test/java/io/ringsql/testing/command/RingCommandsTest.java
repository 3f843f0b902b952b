package io.ringsql.testing.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.server.command.Main;
import io.ringsql.storage.node.TestRing;
import io.ringsql.tools.output.Console;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands with which an operator changes a ring, whose nodes run in this process. */
class RingCommandsTest {
  private static final String REPLICATION =
      " KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': ";

  private record Outcome(int status, List<String> out, List<String> err) {}

  @Test
  void ringIsRepairedAndThenShrinksToOneNode(@TempDir Path folder) {
    try (TestRing ring = TestRing.start(folder, 3)) {
      String url = "jdbc:ringsql:ring://" + ring.location();
      sql(url, "CREATE" + REPLICATION + "1}; CREATE TABLE k.t (k INT PRIMARY KEY)");
      sql(url, "INSERT INTO k.t VALUES (1), (2), (3), (4), (5), (6), (7), (8)");
      assertThat(succeed("status", url)).filteredOn(line -> line.endsWith("never")).hasSize(3);
      assertThat(succeed("repair", url)).singleElement().asString().startsWith("Repaired. 0 ");
      assertThat(succeed("status", url)).noneMatch(line -> line.endsWith("never"));

      String dead = ring.address(2);
      assertRefused(run("remove", url, dead), "is up");
      ring.stop(2);
      assertRefused(run("remove", url, dead), "--accept-loss");
      assertRefused(run("repair", url), dead);
      assertRefused(run("decommission", url, dead), "cannot hand over");
      assertRefused(run("decommission", url, ring.address(0)), dead + " is down");
      ring.restart(2);
      sql(url, "ALTER" + REPLICATION + "2}");
      ring.stop(2);
      // This waits out any election, so that the short timeout is spent on the move alone.
      sql(url, "CREATE TABLE k.other (k INT PRIMARY KEY)");
      assertThat(run("sql", url + "?timeout=3", "-e", "ALTER" + REPLICATION + "3}").err())
          .anyMatch(line -> line.contains("Waiting for " + dead));
      assertThat(succeed("remove", url, dead)).containsExactly(dead + " has been removed");
      assertRefused(run("remove", url, dead), "is not a member");

      assertThat(succeed("decommission", url, ring.address(0)))
          .singleElement()
          .asString()
          .startsWith(ring.address(0) + " has left the ring");
      assertRefused(run("decommission", url, ring.address(1)), "last node");
      assertThat(succeed("status", url)).last().asString().contains(ring.address(1), "100.0%");
      assertThat(sql(url, "SELECT /*+ FULL_SCAN */ SUM(k) AS total FROM k.t"))
          .containsExactly("total", "36");
    }
  }

  @Test
  void embeddedStoreIsRefused(@TempDir Path folder) {
    String url = "jdbc:ringsql:embedded:" + folder;

    assertRefused(run("repair", url), "for a ring");
    assertRefused(run("decommission", url, "127.0.0.1"), "for a ring");
    assertRefused(run("remove", url, "127.0.0.1"), "for a ring");
    assertThat(folder).isEmptyDirectory();
  }

  private static List<String> sql(String url, String statements) {
    return succeed("sql", url, "--format", "csv", "-e", statements);
  }

  private static List<String> succeed(String... args) {
    Outcome outcome = run(args);
    assertThat(outcome.status()).as(outcome.toString()).isZero();
    return outcome.out();
  }

  private static void assertRefused(Outcome outcome, String cause) {
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).singleElement().asString().contains(cause);
  }

  private static Outcome run(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.run(new Console(new PrintWriter(out), new PrintWriter(err)), args);
    return new Outcome(status, out.toString().lines().toList(), err.toString().lines().toList());
  }
}
