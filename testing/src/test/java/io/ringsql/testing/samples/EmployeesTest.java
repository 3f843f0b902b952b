package io.ringsql.testing.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.samples.Employees;
import io.ringsql.storage.node.TestRing;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmployeesTest {
  @Test
  void placesEachMakeOnOneOfFiveNodesAndFindsAnIdTwoWays(@TempDir Path folder) throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();

    try (TestRing ring = TestRing.start(folder, 5)) {
      Employees.run(
          "jdbc:ringsql:ring://" + ring.location(), new PrintStream(printed, true, UTF_8));
    }

    List<String> lines = printed.toString(UTF_8).lines().toList();
    assertThat(lines.subList(0, 5)).allMatch(line -> line.matches("\\w+ -?\\d+ \\[[\\w.]+:\\d+]"));
    assertThat(lines.get(0)).startsWith("Audi -3835049093039363662 ");
    assertThat(lines.get(5)).startsWith("Rejected: 54R01");
    assertThat(lines).endsWith("From a second table: Dagny", "From an index: Dagny");
  }
}
