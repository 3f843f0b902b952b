package io.ringsql.storage.node.simulation;

import io.ringsql.storage.key.Slice;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.format.Deletions;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.hash.EntryHasher;
import io.ringsql.storage.local.hash.SpanMap;
import io.ringsql.storage.local.hash.SpanSummary;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Ownership;
import io.ringsql.storage.schema.Table;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Looks at the disks, as no client can. A client's read asks one quorum and repairs it, so it would
 * miss most of what this finds by trying every quorum and changing nothing.
 */
final class SimulationAudit {
  private final SimulatedCluster cluster;
  private final Model model;
  private final Table table;
  private final ReadRequest everything;
  private final Scan scan;
  private final Map<Address, ReplicaBatch> stored = new HashMap<>();
  private final Map<Set<Address>, List<Object[]>> merged = new HashMap<>();

  private SimulationAudit(SimulatedCluster cluster, Model model, Table table) {
    this.cluster = cluster;
    this.model = model;
    this.table = table;
    everything = ReadRequest.of(table, Source.everything());
    scan = Scan.of(everything);
  }

  /** Checks, unless rows are moving, what each quorum would answer and that no node holds more. */
  static void ofQuorums(SimulatedCluster cluster, Model model) {
    if (cluster.agreed().membership().move() == null) {
      for (Table table : List.of(cluster.rows(), cluster.counters())) {
        SimulationAudit audit = new SimulationAudit(cluster, model, table);
        audit.forEachPartition(audit::checkQuorums);
        cluster.members().forEach(audit::checkHoldsOnlyItsOwn);
      }
    }
  }

  /** Checks that all replicas of each row agree. */
  static void ofReplicas(SimulatedCluster cluster, Model model) {
    for (Table table :
        cluster.agreed().schema().keyspace(SimulatedCluster.KEYSPACE).tables().values()) {
      SimulationAudit audit = new SimulationAudit(cluster, model, table);
      audit.forEachPartition(audit::checkAgree);
    }
  }

  /** Checks that each span's hash, if it is complete, is that of its rows. */
  static void ofHashes(SimulatedCluster cluster, Model model) {
    for (Table table : cluster.agreed().schema().storedTables().toList()) {
      cluster.members().forEach(new SimulationAudit(cluster, model, table)::checkHashes);
    }
  }

  static boolean allAreHashed(SimulatedCluster cluster) {
    return cluster
        .agreed()
        .schema()
        .storedTables()
        .allMatch(
            table ->
                cluster.members().stream()
                    .allMatch(
                        machine ->
                            machine
                                .data()
                                .hashes()
                                .of(table.id())
                                .summary(TokenRange.ALL)
                                .complete()));
  }

  private void checkHashes(SimulatedMachine machine) {
    Update held =
        storedOn(machine.address()).missingFrom(new ReplicaBatch(List.of(), new Deletions(), null));
    SpanMap spans = machine.data().hashes().of(table.id());
    EntryHasher hasher = new EntryHasher();
    for (TokenRange span :
        spans.covering(List.of(TokenRange.ALL), Long.MIN_VALUE, Integer.MAX_VALUE)) {
      Update own = held.filter(key -> span.contains(Keys.tokenOf(key)));
      SpanSummary kept = spans.summary(span);
      SpanSummary actual =
          Stream.concat(
                  own.rows().stream().map(hasher::of), own.deletions().stream().map(hasher::of))
              .reduce(SpanSummary.EMPTY, SpanSummary::plus);
      if (kept.complete()
          && !(kept.matches(actual) && kept.purgeableAfter() <= actual.purgeableAfter())) {
        throw new AssertionError(
            machine.address() + " keeps " + kept + " for " + actual + " in " + table.name());
      }
    }
    if (machine.data().hashes().mismatches() > 0) {
      throw new AssertionError("A scrub has found a wrong hash on " + machine.address());
    }
  }

  private void forEachPartition(BiConsumer<Integer, List<Address>> check) {
    for (int partition = 0;
        partition < (isOfCounters() ? Model.COUNTERS : Model.PARTITIONS);
        partition++) {
      long token = Row.key(table, partition).token();
      check.accept(partition, cluster.agreed().replicas(table.keyspace(), token).nodes());
    }
  }

  private boolean isOfCounters() {
    return table.equals(cluster.counters());
  }

  private void checkQuorums(int partition, List<Address> replicas) {
    for (List<Address> quorum : subsets(replicas, replicas.size() / 2 + 1)) {
      Map<Integer, Row> rows = Model.byPlace(Row.of(rowsOn(quorum)));
      String reader = "The audit of " + quorum;
      if (isOfCounters()) {
        Counter counter = model.counter(partition);
        counter.explain(reader, counter.floor(), rows.get(Model.place(partition, 0)));
      } else {
        for (int place : Model.places(partition)) {
          Register register = model.register(place);
          register.explain(reader, register.floor(), row -> true, rows.get(place));
        }
      }
    }
  }

  private void checkAgree(int partition, List<Address> replicas) {
    List<List<String>> copies =
        replicas.stream()
            .map(
                node ->
                    rowsOn(List.of(node)).stream()
                        .filter(row -> row[0].equals(partition))
                        .map(Arrays::toString)
                        .toList())
            .toList();
    if (copies.stream().distinct().count() > 1) {
      throw new AssertionError(
          "After a repair, " + replicas + " hold " + copies + " in " + table.name());
    }
  }

  private void checkHoldsOnlyItsOwn(SimulatedMachine machine) {
    Metadata agreed = cluster.agreed();
    List<TokenRange> foreign =
        agreed.ownership(table.keyspace()).ranges().stream()
            .filter(segment -> !segment.replicas().nodes().contains(machine.address()))
            .map(Ownership.OwnedRange::range)
            .toList();
    if (!foreign.isEmpty() && machine.hasCleanedFor(agreed.membership())) {
      Scan outside =
          Scan.of(everything.withSource(new Source.TokenRanges(foreign, List.of(Slice.ALL))));
      ReplicaBatch nothing = new ReplicaBatch(List.of(), new Deletions(), null);
      if (!machine.data().read(outside, null, 1000).missingFrom(nothing).isEmpty()) {
        throw new AssertionError(
            machine.address() + " holds a part of " + table.name() + " that it does not own");
      }
    }
  }

  private List<Object[]> rowsOn(List<Address> nodes) {
    return merged.computeIfAbsent(
        Set.copyOf(nodes),
        unordered -> {
          RowCollector collector = new RowCollector(everything, scan, Instant.EPOCH, null);
          collector.add(ReplicaBatch.merge(scan, nodes.stream().map(this::storedOn).toList()));
          return collector.takePage().rows();
        });
  }

  private ReplicaBatch storedOn(Address node) {
    return stored.computeIfAbsent(
        node, unread -> cluster.machine(node).data().read(scan, null, 1000));
  }

  private static List<List<Address>> subsets(List<Address> nodes, int size) {
    return IntStream.range(0, 1 << nodes.size())
        .filter(bits -> Integer.bitCount(bits) == size)
        .mapToObj(
            bits ->
                IntStream.range(0, nodes.size())
                    .filter(i -> (bits >> i & 1) == 1)
                    .mapToObj(nodes::get)
                    .toList())
        .toList();
  }
}
