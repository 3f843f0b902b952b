package io.ringsql.benchmarks.process;

import io.ringsql.server.demo.DemoRing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Running processes, and the URL at which RingSQL reaches them. */
public record Servers(String url, List<Child> processes) implements AutoCloseable {
  static final String LOOPBACK = "127.0.0.1";

  /** Starts a ring with default settings. */
  public static Servers ring(Machine machine, int size) throws IOException, InterruptedException {
    List<Child> nodes = new ArrayList<>();
    List<String> addresses = new ArrayList<>();
    while (nodes.size() < size) {
      String address = LOOPBACK + ":" + DemoRing.freePortPair();
      List<String> arguments =
          new ArrayList<>(List.of("node", "--data", "data", "--listen", address));
      if (!nodes.isEmpty()) {
        arguments.addAll(List.of("--join", addresses.get(0)));
      }
      Child node = machine.ringsql("node", arguments);
      node.await("ready");
      nodes.add(node);
      addresses.add(address);
    }
    return new Servers("jdbc:ringsql:ring://" + String.join(",", addresses), nodes);
  }

  /** Starts a ring of one node with this much heap. */
  public static Servers node(Machine machine, String heap)
      throws IOException, InterruptedException {
    String address = LOOPBACK + ":" + DemoRing.freePortPair();
    Child node =
        machine.ringsql("node", heap, List.of("node", "--data", "data", "--listen", address));
    node.await("ready");
    return new Servers("jdbc:ringsql:ring://" + address, List.of(node));
  }

  /** Starts {@code ringsql serve} in front of a store. */
  public static Servers avatica(Machine machine, String storeUrl)
      throws IOException, InterruptedException {
    String address = LOOPBACK + ":" + Machine.freePort(LOOPBACK, 0);
    Child server = machine.ringsql("serve", List.of("serve", storeUrl, "--listen", address));
    server.await("ready");
    return new Servers("jdbc:ringsql:avatica://" + address, List.of(server));
  }

  /**
   * Starts {@code ringsql serve} with both its ports.
   *
   * @return the one process twice: with the URL for RingSQL's driver, and with that for pgJDBC
   */
  public static List<Servers> withBothPorts(Machine machine, String storeUrl, String heap)
      throws IOException, InterruptedException {
    String http = LOOPBACK + ":" + Machine.freePort(LOOPBACK, 0);
    String postgres = LOOPBACK + ":" + Machine.freePort(LOOPBACK, 0);
    Child server =
        machine.ringsql(
            "serve", heap, List.of("serve", storeUrl, "--listen", http, "--postgres", postgres));
    server.await("ready");
    return List.of(
        new Servers("jdbc:ringsql:avatica://" + http, List.of(server)),
        new Servers("jdbc:postgresql://" + postgres + "/ringsql?user=bench", List.of(server)));
  }

  public List<ProcessHandle> handles() {
    return processes.stream().map(Child::handle).toList();
  }

  @Override
  public void close() {
    processes.forEach(Child::close);
  }
}
