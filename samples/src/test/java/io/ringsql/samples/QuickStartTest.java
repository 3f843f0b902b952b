package io.ringsql.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuickStartTest {
  @Test
  void readsAPartitionAndIsRefusedAScan(@TempDir Path folder) throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();

    QuickStart.run("jdbc:ringsql:embedded:" + folder, new PrintStream(printed, true, UTF_8));

    List<String> lines = printed.toString(UTF_8).lines().toList();
    assertThat(lines).startsWith("2024-06-01T12:58:00Z 29.5", "2024-06-01T12:56:00Z 29.0");
    assertThat(lines.get(2)).startsWith("54R01").contains("readings");
  }
}
