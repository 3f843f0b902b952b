package io.ringsql.storage.node;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.FolderKind;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.node.conditional.Arbiter;
import io.ringsql.storage.node.consensus.Proposer;
import io.ringsql.storage.node.consensus.Voter;
import io.ringsql.storage.node.membership.Identity;
import io.ringsql.storage.node.membership.MetadataView;
import io.ringsql.storage.node.membership.Upkeep;
import io.ringsql.storage.node.replication.Coordinator;
import io.ringsql.storage.node.replication.QuorumRows;
import io.ringsql.storage.node.replication.Replica;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.TokenAllocator;
import io.ringsql.storage.ring.socket.EventLoops;
import io.ringsql.storage.ring.socket.Listener;
import io.ringsql.storage.ring.socket.SocketTransport;
import io.ringsql.storage.ring.transport.Deadline;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One member of a ring, running in this process. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final long PAUSE_MILLIS = 25;
  private static final Duration SWEEP_TIMEOUT = Duration.ofSeconds(5);

  private final Address address;
  private final Replica replica;
  private final Coordinator coordinator;

  /** What to close, the last opened first. */
  private final Deque<AutoCloseable> parts;

  private Node(NodeConfig config, Deque<AutoCloseable> parts) {
    this.parts = parts;
    Addresses addresses = Addresses.of(config);
    address = addresses.listen();
    EventLoops loops = own(new EventLoops("ringsql-node", Math.max(1, CORES / 2)));
    LocalData data = own(LocalData.open(config.data(), FolderKind.NODE));
    ExecutorService workers = ownPool(Executors.newFixedThreadPool(CORES + 1, daemons("worker")));
    ScheduledExecutorService control =
        ownPool(Executors.newSingleThreadScheduledExecutor(daemons("control")));
    Executor afterPause =
        task -> {
          var unused = control.schedule(task, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
        };

    Admission admission = new Admission(config, addresses, data, loops, afterPause);
    admission.checkFolder();
    Listener listener = own(new Listener(loops, address));
    addresses.checkRaftPortIsFree();
    Identity identity = admission.admit(listener);
    Metadata known = identity.metadata();
    warnOfOtherCapacity(known, config.capacity());

    SocketTransport transport = own(SocketTransport.forMember(loops, known.cluster()));
    MetadataView view = new MetadataView(identity, data, transport, control);
    Proposer proposer = new Proposer(transport, afterPause);
    replica = new Replica(data, view, workers);
    coordinator =
        new Coordinator(address, replica, view, transport, Clock.systemUTC(), workers, afterPause);
    Voter voter =
        own(new Voter(address, config.data().resolve("raft"), view::current, view::offer, workers));
    QuorumRows rows = new QuorumRows(address, replica, view, transport);
    Arbiter arbiter = new Arbiter(voter, view, rows, Clock.systemUTC(), workers);
    // Closed first, so that callers turn elsewhere before anything else stops working.
    parts.remove(listener);
    own(listener).accept(known.cluster());
    listener.serve(new Router(view, coordinator, replica, voter, proposer, arbiter));

    Upkeep upkeep = new Upkeep(address, view, voter, proposer, transport, System::nanoTime);
    voter.start();
    if (admission.hasJoined()) {
      upkeep.settleIn();
    } else {
      upkeep.catchUp();
    }
    repeat(control, upkeep::tick);
    repeat(control, () -> arbiter.tick(Deadline.after(SWEEP_TIMEOUT, System::nanoTime)));
  }

  /** Starts a node, and returns once it takes requests. */
  public static Node start(NodeConfig config) {
    if (config.capacity() < 1 || config.capacity() > TokenAllocator.MOST_CAPACITY) {
      throw SqlState.INVALID_PROPERTY.error(
          "A node's capacity must be from 1 to %d, not %d",
          TokenAllocator.MOST_CAPACITY, config.capacity());
    }
    Deque<AutoCloseable> parts = new ArrayDeque<>();
    try {
      return new Node(config, parts);
    } catch (RuntimeException | LinkageError e) {
      closeAll(parts);
      throw RingSqlException.from(e);
    }
  }

  /** Returns the {@code HOST:PORT} by which the ring knows this node. */
  public String address() {
    return address.toString();
  }

  public RequestCounts requestCounts() {
    return new RequestCounts(
        coordinator.reads(), coordinator.writes(), replica.reads(), replica.writes());
  }

  /** Stops the node. It stays a member, and its folder can be started again. */
  @Override
  public synchronized void close() {
    closeAll(parts);
  }

  private void warnOfOtherCapacity(Metadata known, int wanted) {
    int capacity = known.membership().find(address).orElseThrow().capacity();
    if (capacity != wanted && wanted != NodeConfig.DEFAULT_CAPACITY) {
      LOG.warn("{} keeps the capacity of {} that it joined with", address, capacity);
    }
  }

  private void repeat(ScheduledExecutorService control, Runnable tick) {
    long interval = Upkeep.INTERVAL.toMillis();
    Future<?> ticks =
        control.scheduleWithFixedDelay(tick, interval, interval, TimeUnit.MILLISECONDS);
    parts.push(() -> ticks.cancel(false));
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  private <T extends ExecutorService> T ownPool(T pool) {
    parts.push(pool::shutdownNow);
    return pool;
  }

  private static void closeAll(Deque<AutoCloseable> parts) {
    for (AutoCloseable part = parts.poll(); part != null; part = parts.poll()) {
      try {
        part.close();
      } catch (Exception e) {
        LOG.warn("A part of the node did not stop cleanly", e);
      }
    }
  }

  private static ThreadFactory daemons(String role) {
    return task -> {
      Thread thread = new Thread(task, "ringsql-" + role);
      thread.setDaemon(true);
      return thread;
    };
  }
}
