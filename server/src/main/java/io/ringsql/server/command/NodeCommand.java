package io.ringsql.server.command;

import io.ringsql.server.output.Console;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.node.Node;
import io.ringsql.storage.node.NodeConfig;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "node", description = "Run a storage node, until it is sent SIGTERM or SIGINT.")
final class NodeCommand extends Subcommand {
  private static final Duration WAIT_FOR_SEED = Duration.ofSeconds(5);
  private static final long RETRY_MILLIS = 250;

  @Option(
      names = "--data",
      required = true,
      paramLabel = "DIR",
      description = "Where the node keeps its data.")
  Path data = Path.of("");

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Its address. Raft takes the next port. Default: ${DEFAULT-VALUE}")
  String listen = "127.0.0.1:7420";

  @Option(
      names = "--join",
      paramLabel = "HOST:PORT",
      description = "Any member of the ring to join. Without it, a new node starts a new ring.")
  @Nullable String join;

  @Option(
      names = "--capacity",
      paramLabel = "N",
      description = "Its number of virtual nodes, which sets its share. Default: ${DEFAULT-VALUE}")
  int capacity = NodeConfig.DEFAULT_CAPACITY;

  @Option(
      names = "--insecure",
      description = "Allow an address other than loopback, with no encryption and no sign-in.")
  boolean insecure;

  @Override
  void run(Console console) throws InterruptedException {
    Node node = start(new NodeConfig(data, listen, join, capacity, insecure));
    runUntilSignal(console, node.address().toString(), node::close);
  }

  /** Nodes are often started together, so the one to be joined is given a moment to come up. */
  private static Node start(NodeConfig config) throws InterruptedException {
    long deadline = System.nanoTime() + WAIT_FOR_SEED.toNanos();
    while (true) {
      try {
        return Node.start(config);
      } catch (RingSqlException e) {
        if (e.state() != SqlState.CANNOT_CONNECT
            || config.join() == null
            || System.nanoTime() - deadline > 0) {
          throw e;
        }
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }
}
