package io.ringsql.testing.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.samples.AirData;
import io.ringsql.server.command.Main;
import io.ringsql.tools.output.Console;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Three nodes in processes of their own, with the other commands run from this one. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class NodeProcessesTest {
  private static final String TOTALS =
      "SELECT /*+ FULL_SCAN */ COUNT(*) AS n, SUM(delay) AS delay FROM air.flights";

  @TempDir Path folder;
  private final List<String> addresses = Commands.freeAddresses(3);
  private final String url = "jdbc:ringsql:ring://" + String.join(",", addresses);

  @Test
  void importedRowsOutliveAKilledNodeAndARestart() throws Exception {
    Path flights = copy(AirData.FLIGHTS);
    List<String> rows = Files.readAllLines(flights);
    long delay =
        rows.stream().skip(1).mapToLong(row -> Long.parseLong(row.split(",", -1)[4])).sum();
    List<String> totals = List.of("n,delay", (rows.size() - 1) + "," + delay);

    try (Commands commands = new Commands(folder)) {
      List<Commands.Started> nodes = new ArrayList<>();
      for (int i = 0; i < addresses.size(); i++) {
        nodes.add(startNode(commands, i).ready());
      }
      run("sql", url, "-f", copy(AirData.SCHEMA).toString());
      assertThat(run("import", url, "air.flights", flights.toString()))
          .containsExactly("Loaded 16,938 rows into air.flights");
      assertThat(run("locate", url, "air.flights", "SFO").get(1)).contains(addresses);

      nodes.get(0).process().destroyForcibly().waitFor();
      assertThat(run("status", url))
          .filteredOn(line -> line.contains("down"))
          .singleElement()
          .asString()
          .startsWith(addresses.get(0));
      assertThat(run("sql", url, "--format", "csv", "-e", TOTALS)).isEqualTo(totals);
      run(
          "sql",
          url,
          "-e",
          "INSERT INTO air.airports (iata, name) VALUES ('NEW', 'Missed by one')");

      nodes.forEach(node -> node.process().destroy());
      nodes.forEach(node -> node.process().onExit().join());
      for (Commands.Started node :
          List.of(startNode(commands, 0), startNode(commands, 1), startNode(commands, 2))) {
        node.ready();
      }
      assertThat(run("sql", url + "?consistency=ALL", "--format", "csv", "-e", TOTALS))
          .isEqualTo(totals);
      assertThat(
              run(
                  "sql",
                  url,
                  "--format",
                  "csv",
                  "-e",
                  "SELECT name FROM air.airports WHERE iata = 'NEW'"))
          .containsExactly("name", "Missed by one");

      Commands.Started intruder = startNode(commands, 0);
      assertThat(intruder.process().waitFor()).isEqualTo(1);
      assertThat(Files.readAllLines(intruder.err())).singleElement().asString().contains("node0");
    }
  }

  private Commands.Started startNode(Commands commands, int index) throws IOException {
    List<String> args =
        new ArrayList<>(
            List.of(
                "node",
                "--data",
                folder.resolve("node" + index).toString(),
                "--listen",
                addresses.get(index)));
    if (index > 0) {
      args.addAll(List.of("--join", addresses.get(0)));
    }
    return commands.start(args.toArray(String[]::new));
  }

  private Path copy(AirData data) throws IOException {
    try (InputStream content = data.open()) {
      return Files.write(folder.resolve(data.fileName()), content.readAllBytes());
    }
  }

  private static List<String> run(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.run(new Console(new PrintWriter(out), new PrintWriter(err)), args);
    assertThat(status).as(err.toString()).isZero();
    return out.toString().lines().toList();
  }
}
