package io.ringsql.storage.node;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.node.consensus.Proposer;
import io.ringsql.storage.node.membership.Identity;
import io.ringsql.storage.node.membership.Join;
import io.ringsql.storage.node.membership.Upkeep;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.ring.placement.TokenAllocator;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.socket.EventLoops;
import io.ringsql.storage.ring.socket.Listener;
import io.ringsql.storage.ring.socket.SocketTransport;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Poll;
import io.ringsql.storage.ring.transport.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executor;

/** Decides whether a starting node founds a ring, joins one or returns to its own. */
final class Admission {
  private static final Duration SEED_TIMEOUT = Duration.ofSeconds(10);

  /** A returning node checks its seed only if that answers at once. */
  private static final Duration SEED_GLANCE = Duration.ofSeconds(1);

  private final NodeConfig config;
  private final Addresses addresses;
  private final LocalData data;
  private final EventLoops loops;
  private final Executor afterPause;
  private boolean joined;

  Admission(
      NodeConfig config,
      Addresses addresses,
      LocalData data,
      EventLoops loops,
      Executor afterPause) {
    this.config = config;
    this.addresses = addresses;
    this.data = data;
    this.loops = loops;
    this.afterPause = afterPause;
  }

  /** Refuses a folder that belongs to a node at another address. */
  void checkFolder() {
    Address owner = Identity.load(data).map(Identity::address).orElse(addresses.listen());
    if (!owner.equals(addresses.listen())) {
      throw SqlState.WRONG_STATE.error(
          "Data folder %s belongs to the node at %s, so it cannot be started at %s",
          config.data(), owner, addresses.listen());
    }
  }

  /** Returns this node's identity as a member, which is on disk by then. */
  Identity admit(Listener listener) {
    Address seed = addresses.seed();
    Optional<Identity> known = Identity.load(data).flatMap(this::settled);
    if (known.isPresent()) {
      if (seed != null && !seed.equals(addresses.listen())) {
        checkSameRing(known.get().metadata(), seed);
      }
      return known.get();
    }
    return seed == null ? found(listener) : join(seed);
  }

  /** Says whether the node was admitted by joining just now. */
  boolean hasJoined() {
    return joined;
  }

  private Optional<Identity> settled(Identity stored) {
    if (stored.isMember()) {
      return Optional.of(stored);
    }
    Metadata ring = stored.metadata();
    try (SocketTransport transport = SocketTransport.forClient(loops, ring.cluster())) {
      Optional<Identity> member = newJoin(transport, ring).settle(stored);
      if (member.isEmpty() && addresses.seed() == null) {
        throw SqlState.WRONG_STATE.error(
            "The node in %s stopped before it had joined the ring of %s. Start it with --join",
            config.data(), ring.membership().addresses().get(0));
      }
      return member;
    }
  }

  private void checkSameRing(Metadata own, Address seed) {
    if (ask(seed, SEED_GLANCE).answer() instanceof Response.Described described
        && !described.metadata().cluster().equals(own.cluster())) {
      throw SqlState.WRONG_STATE.error(
          "Data folder %s belongs to ring %s, so it cannot join %s, which is in another ring, %s",
          config.data(), own.cluster(), seed, described.metadata().cluster());
    }
  }

  /** A wiped member looks like a first node, but the rest of its ring keeps calling it. */
  private Identity found(Listener listener) {
    UUID cluster = UUID.randomUUID();
    listener.accept(cluster);
    if (listener.awaitOtherRing(Upkeep.INTERVAL.multipliedBy(3)).isPresent()) {
      throw Join.notThatMember(addresses.listen());
    }
    List<Long> tokens = TokenAllocator.allocate(List.of(), config.capacity());
    Member founder = new Member(UUID.randomUUID(), addresses.listen(), tokens);
    Metadata ring = Metadata.founding(cluster, founder);
    return new Identity(founder.id(), founder.address(), ring).save(data);
  }

  private Identity join(Address seed) {
    if (addresses.joinsItself()) {
      throw SqlState.INVALID_PROPERTY.error(
          "%s cannot join itself. Start a ring's first node without --join", seed);
    }
    Poll.Result result = ask(seed, SEED_TIMEOUT);
    if (!(result.answer() instanceof Response.Described described)) {
      throw SqlState.CANNOT_CONNECT.error("Cannot join the ring: %s", result.faults());
    }
    Metadata ring = described.metadata();
    joined = true;
    addresses.checkReachableFrom(ring.membership().addresses().get(0));
    try (SocketTransport transport = SocketTransport.forClient(loops, ring.cluster())) {
      return newJoin(transport, ring).run(addresses.listen(), config.capacity());
    }
  }

  private Join newJoin(Transport transport, Metadata ring) {
    return new Join(transport, new Proposer(transport, afterPause), data, ring, System::nanoTime);
  }

  private Poll.Result ask(Address seed, Duration timeout) {
    return SocketTransport.discover(
        loops, List.of(seed), Deadline.after(timeout, System::nanoTime));
  }
}
