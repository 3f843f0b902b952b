package io.ringsql.testing.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.node.Node;
import io.ringsql.storage.node.NodeConfig;
import io.ringsql.storage.node.RepairConfig;
import io.ringsql.storage.node.TestMachine;
import io.ringsql.storage.security.Protection;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A node's process, on a machine whose clock and free space the run controls. It takes the lines
 * {@code skew SECONDS} and {@code full true|false}, and ends with its input.
 */
final class FaultyNode {
  private static final Duration REPAIR_EVERY = Duration.ofSeconds(4);
  private static final Duration PURGE_AFTER = Client.TIMEOUT.multipliedBy(3);

  private FaultyNode() {}

  /** Takes a folder, an address, a seed or nothing, a skew in seconds, and whether to rebuild. */
  public static void main(String[] args) {
    RepairConfig repairConfig =
        new RepairConfig(REPAIR_EVERY, PURGE_AFTER, RepairConfig.DEFAULT.hintBytes());
    NodeConfig config =
        new NodeConfig(
            Path.of(args[0]),
            args[1],
            args[2].isEmpty() ? null : args[2],
            16,
            Protection.NONE,
            repairConfig);
    TestMachine machine = new TestMachine();
    machine.setSkew(Duration.ofSeconds(Long.parseLong(args[3])));
    new Thread(() -> obey(machine), "orders").start();
    try {
      NodeConfig ready =
          Boolean.parseBoolean(args[4]) ? Node.prepareRebuild(config, System.err::println) : config;
      Node node = machine.launch(ready, System.err::println);
      node.awaitJoined(System.err::println);
      System.out.println("ready " + node.address());
      node.retired().join();
      node.stop();
      System.exit(0);
    } catch (RuntimeException e) {
      System.out.println("refused " + RingSqlException.from(e).getMessage());
      System.exit(1);
    }
  }

  private static void obey(TestMachine machine) {
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .map(line -> line.split(" ", 2))
        .forEach(
            order -> {
              if (order[0].equals("skew")) {
                machine.setSkew(Duration.ofSeconds(Long.parseLong(order[1])));
              } else {
                machine.setFull(Boolean.parseBoolean(order[1]));
              }
            });
    System.exit(1);
  }
}
