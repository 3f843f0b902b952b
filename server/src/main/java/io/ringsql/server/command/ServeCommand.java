package io.ringsql.server.command;

import io.ringsql.adapter.session.settings.ClientPolicy;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.adapter.session.settings.Property;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.driver.link.FrameLimit;
import io.ringsql.server.postgres.PostgresListener;
import io.ringsql.server.serve.QueryServer;
import io.ringsql.server.serve.ServerLimits;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.tools.output.Console;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "serve",
    description = "Run a server in front of a store, until it is sent SIGTERM or SIGINT.",
    footer = {
      "%nExamples:",
      "  ringsql serve jdbc:ringsql:embedded:ringsql-data",
      "  ringsql serve jdbc:ringsql:ring://127.0.0.1 --listen 127.0.0.1:8800 --enforce",
      "  ringsql serve jdbc:ringsql:embedded:ringsql-data --postgres 127.0.0.1:5432"
    })
final class ServeCommand extends Subcommand {
  @Parameters(
      paramLabel = "URL",
      description = "The store. Its properties are the clients' defaults.")
  String url = "";

  @Option(names = "--listen", paramLabel = "HOST:PORT", description = "Default: ${DEFAULT-VALUE}")
  String listen = "127.0.0.1:" + QueryServer.DEFAULT_PORT;

  @Option(
      names = "--postgres",
      paramLabel = "HOST:PORT",
      description =
          "Also speak PostgreSQL's protocol, here. Default port: " + PostgresListener.DEFAULT_PORT)
  @Nullable String postgres;

  @Option(
      names = "--enforce",
      description = "Make the URL's properties ceilings, which no client property or hint loosens.")
  boolean enforce;

  @Mixin ProtectionOptions protection = new ProtectionOptions();

  @Option(names = "--max-connections", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}")
  int connections = ServerLimits.DEFAULT.connections();

  @Option(
      names = "--max-cursors",
      paramLabel = "N",
      description =
          "Queries that may be running or have rows left. Default: one for each 8 MiB of heap")
  int cursors = ServerLimits.DEFAULT.cursors();

  @Option(
      names = "--max-frame-rows",
      paramLabel = "N",
      description = "Rows sent at a time. Default: ${DEFAULT-VALUE}")
  int frameRows = ServerLimits.DEFAULT.frame().rows();

  @Option(
      names = "--connection-idle",
      paramLabel = "SECONDS",
      description = "How long an unused connection lasts. Default: ${DEFAULT-VALUE}")
  int connectionIdle = (int) ServerLimits.DEFAULT.connectionIdle().toSeconds();

  @Option(
      names = "--cursor-idle",
      paramLabel = "SECONDS",
      description =
          "How long an unread result or idle transaction lasts. Default: ${DEFAULT-VALUE}")
  int cursorIdle = (int) ServerLimits.DEFAULT.cursorIdle().toSeconds();

  @Option(
      names = "--slow-statement",
      paramLabel = "TIME",
      description =
          "Log each statement that takes this long, such as 250ms. 0 logs all, and off none. Default: ${DEFAULT-VALUE}")
  String slowStatement = "1s";

  @Override
  void run(Console console) throws InterruptedException {
    Optional<Duration> slow = slowThreshold();
    ConnectionUrl served = CommandUrl.of(url).parsed();
    ServerLimits serverLimits =
        new ServerLimits(
            bounded("--max-connections", connections),
            bounded("--max-cursors", cursors),
            new FrameLimit(
                bounded("--max-frame-rows", frameRows), ServerLimits.DEFAULT.frame().bytes()),
            Duration.ofSeconds(bounded("--connection-idle", connectionIdle)),
            Duration.ofSeconds(bounded("--cursor-idle", cursorIdle)),
            ServerLimits.DEFAULT.stopGrace());
    QueryServer server =
        new QueryServer(
            new ClientPolicy(served, enforce), listen, postgres, protection.load(), serverLimits);
    slow.ifPresent(server::logSlowStatements);
    stopOnExit(server::close);
    sayReady(console, server.address());
    server.postgresAddress().ifPresent(address -> sayReady(console, "postgresql://" + address));
    // Only a signal ends the process.
    new CountDownLatch(1).await();
  }

  private Optional<Duration> slowThreshold() {
    if (slowStatement.equals("off")) {
      return Optional.empty();
    } else if (slowStatement.matches("0(ms|s)?")) {
      return Optional.of(Duration.ZERO);
    }
    try {
      // It is written as a timeout is.
      return Optional.of(Settings.DEFAULTS.with(Property.TIMEOUT, slowStatement).timeout());
    } catch (RingSqlException e) {
      throw SqlState.INVALID_PROPERTY.error(
          e,
          "--slow-statement takes a time up to 24h, such as 1s or 250ms, or 0 or off, not '%s'",
          slowStatement);
    }
  }

  private static int bounded(String option, int value) {
    if (value < 1 || value > 1_000_000) {
      throw SqlState.INVALID_PROPERTY.error(
          "%s takes a number from 1 to 1,000,000, not %d", option, value);
    }
    return value;
  }
}
