package io.ringsql.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.tools.output.Console;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command in this process, on an embedded store. */
abstract class CommandTest {
  @TempDir Path folder;

  record Outcome(int status, List<String> out, List<String> err) {}

  String url() {
    return "jdbc:ringsql:embedded:" + folder.resolve("store");
  }

  static Outcome run(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.run(new Console(new PrintWriter(out), new PrintWriter(err)), args);
    return new Outcome(status, out.toString().lines().toList(), err.toString().lines().toList());
  }

  /** Returns what the statements print in the given format, having checked that they succeed. */
  List<String> sql(String format, String statements) {
    Outcome outcome = run("sql", url(), "--format", format, "-e", statements);
    assertThat(outcome.status()).as(outcome.toString()).isZero();
    return outcome.out();
  }

  static void assertFails(Outcome outcome, String... named) {
    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.err()).singleElement().asString().contains(named);
  }
}
