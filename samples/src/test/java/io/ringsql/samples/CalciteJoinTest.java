package io.ringsql.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CalciteJoinTest {
  @Test
  void joinsAPartitionWithARelationalTable(@TempDir Path folder) throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();

    CalciteJoin.run("jdbc:ringsql:embedded:" + folder, new PrintStream(printed, true, UTF_8));

    List<String> lines = printed.toString(UTF_8).lines().toList();
    assertThat(lines).containsExactly("kettle 1", "tea 3");
  }
}
