package io.ringsql.testing.faults;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Links between numbered processes, which can be cut without any privilege.
 *
 * <p>All nodes go by one host name and differ by port. Each process resolves that name to a
 * loopback address of its own, through its hosts file. There it finds its own ports, and at every
 * other node's ports a relay to that node. So a relay knows both ends of what it carries.
 */
final class Network implements AutoCloseable {
  /** The process that runs the clients. Nodes are numbered from 1. */
  static final int CLIENT = 0;

  private static final String HOST = "ring.localhost";
  private static final int FIRST_PORT = 17_420;

  private record Link(int from, int to) {}

  private record Relayed(Link link, Socket caller, Socket callee) {
    void close() {
      closeQuietly(caller);
      closeQuietly(callee);
    }
  }

  private record Relay(Link link, ServerSocket port) {}

  private final String subnet;
  private final Set<Integer> processes = new HashSet<>(Set.of(CLIENT));
  private final List<Relay> relays = new ArrayList<>();
  private final Set<Relayed> connections = ConcurrentHashMap.newKeySet();
  private final Set<Link> silenced = new HashSet<>();
  private final Set<Link> refused = new HashSet<>();

  /** Takes a process id, which keeps two runs on one machine apart. */
  Network(long owner) {
    subnet = "127." + (1 + owner / 256 % 250) + "." + owner % 256 + ".";
  }

  static String address(int node) {
    return HOST + ":" + port(node);
  }

  /** Writes a process's hosts file, and returns the JVM option that names it. */
  String hostsOption(int process, Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("hosts"), ip(process) + " " + HOST + "\n");
    return "-Djdk.net.hosts.file=" + file;
  }

  /** Returns where one process finds a node's first port, or the node itself binds it. */
  InetSocketAddress endpoint(int process, int node) {
    return new InetSocketAddress(ip(process), port(node));
  }

  synchronized void add(int node) throws IOException {
    for (int other : processes) {
      open(new Link(other, node));
      if (other != CLIENT) {
        open(new Link(node, other));
      }
    }
    processes.add(node);
  }

  synchronized void remove(int node) {
    processes.remove(node);
    List<Relay> unused =
        relays.stream().filter(r -> r.link().from() == node || r.link().to() == node).toList();
    unused.forEach(relay -> closeQuietly(relay.port()));
    relays.removeAll(unused);
  }

  /** Holds back all bytes in one direction, answers too. As in TCP, they arrive on healing. */
  synchronized void silence(int from, int to) {
    silenced.add(new Link(from, to));
  }

  /** Closes the connections that one process made to another, and turns away new ones. */
  synchronized void refuse(int from, int to) {
    Link link = new Link(from, to);
    refused.add(link);
    connections.stream().filter(each -> each.link().equals(link)).forEach(Relayed::close);
  }

  synchronized void heal() {
    silenced.clear();
    refused.clear();
    notifyAll();
  }

  @Override
  public synchronized void close() {
    relays.forEach(relay -> closeQuietly(relay.port()));
    connections.forEach(Relayed::close);
    heal();
  }

  private String ip(int process) {
    return subnet + (process + 1);
  }

  private static int port(int node) {
    return FIRST_PORT + 2 * node;
  }

  /** Relays a node's port, and Raft's after it. */
  private void open(Link link) throws IOException {
    for (int port = port(link.to()); port <= port(link.to()) + 1; port++) {
      ServerSocket server = new ServerSocket();
      relays.add(new Relay(link, server));
      server.bind(new InetSocketAddress(ip(link.from()), port));
      InetSocketAddress target = new InetSocketAddress(ip(link.to()), port);
      spawn(() -> accept(link, server, target));
    }
  }

  private void accept(Link link, ServerSocket server, InetSocketAddress target) {
    try {
      while (true) {
        Relayed connection = new Relayed(link, server.accept(), new Socket());
        spawn(() -> relay(connection, target));
      }
    } catch (IOException closed) {
      // One end of the link has left.
    }
  }

  private void relay(Relayed connection, InetSocketAddress target) {
    Link link = connection.link();
    try {
      if (admit(connection)) {
        awaitPassage(link);
        connection.callee().connect(target);
        Link back = new Link(link.to(), link.from());
        spawn(() -> copy(back, connection.callee(), connection.caller()));
        copy(link, connection.caller(), connection.callee());
      }
    } catch (IOException down) {
      // The caller learns of it as its connection closes.
    } finally {
      connection.close();
      connections.remove(connection);
    }
  }

  private synchronized boolean admit(Relayed connection) {
    return !refused.contains(connection.link()) && connections.add(connection);
  }

  private void copy(Link direction, Socket source, Socket sink) {
    byte[] buffer = new byte[16 << 10];
    try {
      sink.setTcpNoDelay(true);
      InputStream in = source.getInputStream();
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        awaitPassage(direction);
        sink.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException broken) {
      // Passed on below, like an orderly end.
    }
    awaitPassage(direction);
    closeQuietly(sink);
  }

  private synchronized void awaitPassage(Link direction) {
    try {
      while (silenced.contains(direction)) {
        wait();
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void spawn(Runnable task) {
    Thread thread = new Thread(task, "relay");
    thread.setDaemon(true);
    thread.start();
  }

  private static void closeQuietly(AutoCloseable socket) {
    try {
      socket.close();
    } catch (Exception e) {
      // Nothing more is wanted of it.
    }
  }
}
