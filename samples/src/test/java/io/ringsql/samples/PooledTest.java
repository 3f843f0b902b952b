package io.ringsql.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PooledTest {
  @Test
  void everyThreadsVisitIsCounted(@TempDir Path folder) throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();

    Pooled.run("jdbc:ringsql:embedded:" + folder, new PrintStream(printed, true, UTF_8));

    assertThat(printed.toString(UTF_8).lines()).containsExactly("/home has 100 visits");
  }
}
