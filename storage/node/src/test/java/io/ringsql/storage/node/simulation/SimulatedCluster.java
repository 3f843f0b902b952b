package io.ringsql.storage.node.simulation;

import io.ringsql.storage.Store;
import io.ringsql.storage.node.RepairConfig;
import io.ringsql.storage.ring.RingClients;
import io.ringsql.storage.ring.metadata.Membership;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.metadata.Move;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.ring.transport.Transport;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The machines of one run and what joins them. It knows the agreed metadata before any node. */
final class SimulatedCluster implements AutoCloseable {
  static final String KEYSPACE = "simulated";
  static final Duration CLIENT_TIMEOUT = Duration.ofSeconds(1);

  /** As short as the clients' timeout and the clocks' errors allow. */
  private static final Duration PURGE_AFTER = Duration.ofMillis(1300);

  private final Timeline time;
  private final Path folder;
  private final NetworkConditions conditions;
  private final SimulatedNetwork network;
  private final RepairConfig repairConfig;
  private final Raft raft;
  private final Map<Address, SimulatedMachine> machines = new LinkedHashMap<>();
  private Metadata agreed;
  private Runnable afterMove = () -> {};
  private int named;
  private long movesEnded;

  SimulatedCluster(Timeline time, Path folder) {
    this.time = time;
    this.folder = folder;
    conditions = new NetworkConditions(time);
    network = new SimulatedNetwork(time, conditions);
    // Repairs and hints hide what other parts lose, so some runs do without.
    repairConfig =
        new RepairConfig(
            Duration.ofSeconds(time.oneOf(List.of(1, 1, 3, 1000))),
            PURGE_AFTER,
            time.oneOf(List.of(0, 1 << 20)));
    agreed = founding();
    raft = new Raft(time, conditions, network, agreed, this::onAgreed);
  }

  Timeline time() {
    return time;
  }

  NetworkConditions conditions() {
    return conditions;
  }

  SimulatedNetwork network() {
    return network;
  }

  Raft raft() {
    return raft;
  }

  RepairConfig repairConfig() {
    return repairConfig;
  }

  Metadata agreed() {
    return agreed;
  }

  Table table(String name) {
    return agreed.schema().table(KEYSPACE, name);
  }

  Table rows() {
    return table("rows");
  }

  Table counters() {
    return table("counters");
  }

  SimulatedMachine machine(Address node) {
    return machines.get(node);
  }

  /** Returns the machines of the members, with any that is joining and without the lost. */
  List<SimulatedMachine> members() {
    return agreed.membership().addresses().stream().map(machines::get).toList();
  }

  long movesEnded() {
    return movesEnded;
  }

  long purges() {
    return machines.values().stream().mapToLong(machine -> machine.data().purges()).sum();
  }

  long localReads() {
    return machines.values().stream().mapToLong(machine -> machine.data().localReads()).sum();
  }

  void afterEachMove(Runnable check) {
    afterMove = check;
  }

  Member newMember() {
    List<Long> tokens = Stream.generate(time::anyLong).limit(2).sorted().toList();
    return new Member(time.anyId(), new Address("node", ++named), tokens);
  }

  /** Returns the transport of a process outside the ring, which never fails. */
  Transport outsider() {
    return network.transport(new Address("client", ++named), new Incarnation(time));
  }

  Store client(Transport transport) {
    return RingClients.open(agreed, transport, time::nanos, time.skewedClock());
  }

  @Override
  public void close() {
    machines.values().forEach(SimulatedMachine::close);
  }

  private Metadata founding() {
    List<Member> members = Stream.generate(this::newMember).limit(3 + time.below(2)).toList();
    Replication copies = new Replication.Simple(time.oneOf(List.of(1, 2, 3, 3, 3, 3)));
    Metadata first = Metadata.founding(time.anyId(), members.get(0));
    List<SchemaChange> changes =
        new ArrayList<>(
            List.of(
                new SchemaChange.CreateKeyspace(KEYSPACE, copies, false),
                new SchemaChange.CreateTable(Row.table(KEYSPACE, "rows"), false),
                new SchemaChange.CreateTable(Row.table(KEYSPACE, "counters"), false),
                new SchemaChange.CreateIndex(KEYSPACE, "by_tag", "rows", "tag", false)));
    changes.addAll(Bags.schema(KEYSPACE));
    changes.addAll(Batches.schema(KEYSPACE));
    for (SchemaChange change : changes) {
      first = first.withSchema(change.applyTo(first.schema()));
    }
    return first.withMove(Move.to(members)).withMoveEnded();
  }

  private void onAgreed(Metadata next) {
    Membership ring = next.membership();
    if (agreed.membership().move() != null && ring.move() == null) {
      movesEnded++;
      time.after(0, afterMove);
    }
    agreed = next;
    time.note(
        "Epoch "
            + next.epoch()
            + ", fence "
            + next.fence()
            + ", since "
            + ring.since()
            + ", factor "
            + next.schema().keyspace(KEYSPACE).replication().factor()
            + ", members "
            + ring.members().stream().map(Member::address).toList()
            + ", target "
            + ring.target().stream().map(Member::address).toList()
            + ", awaiting "
            + ring.unfinished());
    for (Member member : ring.everyone()) {
      if (!machines.containsKey(member.address())) {
        SimulatedMachine machine =
            new SimulatedMachine(
                this, folder.resolve("node" + member.address().port()), member, next);
        machines.put(member.address(), machine);
        time.after(0, machine::start);
      }
    }
  }
}
