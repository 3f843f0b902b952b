package io.ringsql.testing.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 5, unit = TimeUnit.MINUTES)
class DemoTest {
  @Test
  void theTourRunsAndLeavesNothingBehind(@TempDir Path folder) throws Exception {
    try (Commands commands = new Commands(folder)) {
      Commands.Started demo = commands.start("demo");

      int status = demo.process().waitFor();

      assertThat(demo.err()).isEmptyFile();
      assertThat(status).isZero();
      assertThat(Files.readString(demo.out()))
          .containsSubsequence(
              "16,938 flights",
              "share",
              "token",
              "replicas",
              "PARTITIONS",
              "Warning 01R01",
              "Error 54R01",
              "EXPLAIN ADVICE",
              "CREATE MATERIALIZED VIEW",
              "Warning 01R03",
              "(3 rows)");
      assertThat(commands.temporaryFolder()).isEmptyDirectory();
    }
  }
}
