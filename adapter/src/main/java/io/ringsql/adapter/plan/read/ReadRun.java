package io.ringsql.adapter.plan.read;

import io.ringsql.adapter.plan.access.Access;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One read's access in one execution, and what it has cost so far. */
public final class ReadRun {
  private final ReadContext context;
  private final long wanted;
  private final Access access;
  private final List<Set<String>> nodesAsked = new ArrayList<>(1);
  private long partitionsAsked;
  private long rowsExamined;
  private long rowsFetched;
  private long nanosWaited;
  private boolean partitionsTogether;
  private boolean turned;

  ReadRun(ReadContext context, long wanted, Access access) {
    this.context = context;
    this.wanted = wanted;
    this.access = access;
  }

  public Access access() {
    return access;
  }

  /** Has each partition's rows come together, for the windows above the read. */
  public void keepPartitionsTogether() {
    partitionsTogether = true;
  }

  /** Has the read go against the direction of its access, which spares the sort above it. */
  public void turnRound() {
    turned = !turned;
  }

  public boolean isReversed(ReadRequest request) {
    return request.reversed() != turned;
  }

  /** Returns an access's request as the operators above the read need it. */
  public ReadRequest adjusted(ReadRequest request) {
    ReadRequest directed = turned ? request.withReversed(!request.reversed()) : request;
    // Under any limit, a store gives one partition after another.
    return partitionsTogether
        ? directed.withLimits(
            request.partitionLimit(), Math.min(request.limit(), ReadRequest.UNLIMITED - 1))
        : directed;
  }

  public Set<String> nodesAsked() {
    return nodesAsked.stream().flatMap(Set::stream).collect(Collectors.toCollection(TreeSet::new));
  }

  /** Returns how many partitions were asked for by key. */
  public long partitionsAsked() {
    return partitionsAsked;
  }

  public long rowsExamined() {
    return rowsExamined;
  }

  /** Returns how many rows passed the store's filter and came to the adapter. */
  public long rowsFetched() {
    return rowsFetched;
  }

  public Duration timeWaited() {
    return Duration.ofNanos(nanosWaited);
  }

  public ReadContext context() {
    return context;
  }

  public long wanted() {
    return wanted;
  }

  public void countWait(long startNanos) {
    nanosWaited += System.nanoTime() - startNanos;
  }

  public void countPage(Page page) {
    rowsExamined += page.rowsExamined();
    rowsFetched += page.batch().size();
  }

  public void countRequest(ReadRequest request, Set<String> nodes) {
    if (request.source() instanceof Source.Partitions listed) {
      partitionsAsked += listed.partitions().size();
    }
    if (!nodesAsked.contains(nodes)) {
      nodesAsked.add(nodes);
    }
  }
}
