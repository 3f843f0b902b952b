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
              "Error 54R01",
              "Warning 01R01",
              "(1 row)");
      assertThat(commands.temporaryFolder()).isEmptyDirectory();
    }
  }
}
