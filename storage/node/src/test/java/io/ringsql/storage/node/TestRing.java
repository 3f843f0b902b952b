package io.ringsql.storage.node;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.ringsql.storage.Store;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.security.Protection;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A ring of real nodes in this process, on free loopback ports. */
public final class TestRing implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /**
   * Ports are taken from below the range that the system hands to outgoing connections, and from
   * above those of stored folders. Two test JVMs that run at once each have half of the ports.
   */
  private static final int FIRST_PORT = 22_000 + 5000 * (Integer.getInteger("test.fork", 0) % 2);

  private static final int PORT_PAIRS = 2500;
  private static final AtomicInteger NEXT_PAIR =
      new AtomicInteger(new Random().nextInt(PORT_PAIRS));

  private final Path folder;
  private final List<NodeConfig> configs = new ArrayList<>();
  private final Map<Integer, Node> running = new ConcurrentHashMap<>();

  private final Map<Integer, TestMachine> machines = new ConcurrentHashMap<>();
  private final RepairConfig repairConfig;

  private TestRing(Path folder, RepairConfig repairConfig) {
    this.folder = folder;
    this.repairConfig = repairConfig;
  }

  /** Starts {@code size} nodes, each with its data in a folder of its own under {@code folder}. */
  public static TestRing start(Path folder, int size) {
    return start(folder, size, RepairConfig.DEFAULT);
  }

  public static TestRing start(Path folder, int size, RepairConfig repairConfig) {
    TestRing ring = new TestRing(folder, repairConfig);
    try {
      for (int i = 0; i < size; i++) {
        ring.add(NodeConfig.DEFAULT_CAPACITY);
      }
      return ring;
    } catch (RuntimeException e) {
      ring.close();
      throw e;
    }
  }

  /** Returns a loopback {@code HOST:PORT} whose port and the next are free. */
  public static String freeAddress() {
    for (int tries = 0; tries < PORT_PAIRS; tries++) {
      int port = FIRST_PORT + 2 * (NEXT_PAIR.getAndIncrement() % PORT_PAIRS);
      if (isFree(port) && isFree(port + 1)) {
        return "127.0.0.1:" + port;
      }
    }
    throw new IllegalStateException("No pair of loopback ports is free");
  }

  private static boolean isFree(int port) {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return probe.isBound();
    } catch (IOException inUse) {
      return false;
    }
  }

  /** Starts one more node, and returns once it has joined. */
  public Node add(int capacity) {
    Node node = launch(capacity);
    node.awaitJoined(line -> {});
    return node;
  }

  /** Starts one more node, and returns once it has begun to join. */
  public Node launch(int capacity) {
    int index = configs.size();
    String seed = running.keySet().stream().sorted().findFirst().map(this::address).orElse(null);
    NodeConfig config =
        new NodeConfig(
            folder.resolve("node" + index),
            freeAddress(),
            seed,
            capacity,
            Protection.NONE,
            repairConfig);
    running.put(index, machine(index).launch(config, line -> {}));
    configs.add(config);
    return node(index);
  }

  public int size() {
    return configs.size();
  }

  /** Returns a node that is running. */
  public Node node(int index) {
    return requireNonNull(running.get(index), "The node is stopped");
  }

  public NodeConfig config(int index) {
    return configs.get(index);
  }

  public String address(int index) {
    return configs.get(index).listen();
  }

  /** Returns every node's address, separated by commas. */
  public String location() {
    return configs.stream().map(NodeConfig::listen).collect(joining(","));
  }

  /** Opens a new client, for the caller to close. */
  public Store connect() {
    return new StoreTarget("ring", location()).open(TIMEOUT);
  }

  public void stop(int index) {
    running.remove(index).close();
  }

  /** Starts a stopped node again, as it was first started. */
  public void restart(int index) {
    running.put(index, machine(index).launch(configs.get(index), line -> {}));
  }

  /** Starts a stopped node again, this once with other settings for repair. */
  public void restart(int index, RepairConfig repairs) {
    NodeConfig old = config(index);
    NodeConfig changed =
        new NodeConfig(old.data(), old.listen(), null, old.capacity(), old.protection(), repairs);
    running.put(index, machine(index).launch(changed, line -> {}));
  }

  /** Rebuilds a stopped node from the others, and returns once it has its rows. */
  public void rebuild(int index) {
    NodeConfig old = config(index);
    NodeConfig joining =
        new NodeConfig(
            old.data(),
            old.listen(),
            address((index + 1) % size()),
            old.capacity(),
            old.protection(),
            repairConfig);
    running.put(index, machine(index).launch(Node.prepareRebuild(joining, line -> {}), line -> {}));
    node(index).awaitJoined(line -> {});
  }

  public TestMachine machine(int index) {
    return machines.computeIfAbsent(index, first -> new TestMachine());
  }

  public void restartStopped() {
    IntStream.range(0, size()).filter(index -> !running.containsKey(index)).forEach(this::restart);
  }

  /** Returns the counts of all nodes, which must be running. */
  public List<RequestCounts> requestCounts() {
    return IntStream.range(0, size()).mapToObj(index -> node(index).requestCounts()).toList();
  }

  @Override
  public void close() {
    // Ratis takes about a second to stop, so all nodes do so at once.
    Executor newThread = task -> new Thread(task).start();
    List.copyOf(running.keySet()).stream()
        .map(index -> CompletableFuture.runAsync(() -> stop(index), newThread))
        .toList()
        .forEach(CompletableFuture::join);
  }
}
