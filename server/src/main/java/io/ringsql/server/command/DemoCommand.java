package io.ringsql.server.command;

import io.ringsql.server.demo.DemoRing;
import io.ringsql.server.demo.Tour;
import io.ringsql.server.sql.Shell;
import io.ringsql.tools.output.Console;
import java.io.IOException;
import java.sql.SQLException;
import picocli.CommandLine.Command;

@Command(
    name = "demo",
    description = "Start five nodes, load a day of flights and take a short tour.",
    footer = {"%nExample:", "  ringsql demo"})
final class DemoCommand extends Subcommand {
  @Override
  void run(Console console) throws IOException, SQLException {
    try (DemoRing ring = new DemoRing()) {
      Runtime.getRuntime().addShutdownHook(new Thread(ring::close, "ringsql-stop"));
      new Tour(ring, console.out()).run();
      if (Shell.isAtTerminal()) {
        String url = ring.url() + "/air";
        console.out().println();
        console.out().println("Your turn. Until you leave the shell, the ring is at " + url);
        console.out().flush();
        CommandUrl.of(url).openShell();
      }
    }
  }
}
