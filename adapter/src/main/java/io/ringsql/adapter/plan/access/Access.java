package io.ringsql.adapter.plan.access;

import io.ringsql.adapter.analyze.algebra.PartitionLimit;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.TableColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The way in which one execution reads a table.
 *
 * @param request what the store is asked; null if nothing is, or if the keys are not known yet
 * @param leftover the conjuncts that the store's rows must still be tested against
 * @param leftoverLimit the limit on each partition, if the store does not apply it
 * @param ordered whether the store's rows come in the order that was asked for
 * @param sufficient the limit on each partition, if it only saves work
 * @param pastZeros the leading clustering columns whose order is relied on, if it goes on past a
 *     FLOAT or DOUBLE in a store that keeps -0.0 apart from 0.0. Otherwise empty
 * @param cause empty unless the kind is {@link AccessKind#FULL_SCAN}
 */
public record Access(
    AccessKind kind,
    @Nullable ReadRequest request,
    List<Conjunct> leftover,
    @Nullable LeftoverLimit leftoverLimit,
    boolean ordered,
    PartitionLimit.@Nullable Sufficient sufficient,
    List<TableColumn> pastZeros,
    ScanCause cause) {
  static final Access EMPTY = withoutRequest(AccessKind.EMPTY);
  static final Access INDEX = withoutRequest(AccessKind.INDEX);
  static final Access LOOKUP = withoutRequest(AccessKind.LOOKUP);

  /**
   * A limit on each partition's rows that pass the leftover conjuncts.
   *
   * @param sortsFirst whether the store gives them in another order than they are counted in
   */
  public record LeftoverLimit(long rows, boolean sortsFirst) {}

  static Access withoutRequest(AccessKind kind) {
    return new Access(kind, null, List.of(), null, true, null, List.of(), ScanCause.NONE);
  }

  Access withCause(ScanCause newCause) {
    return new Access(
        kind, request, leftover, leftoverLimit, ordered, sufficient, pastZeros, newCause);
  }

  /** Returns this as the guard must judge a preview that has turned out to be long. */
  public Access asFullScan() {
    return new Access(
        AccessKind.FULL_SCAN,
        request,
        leftover,
        leftoverLimit,
        ordered,
        sufficient,
        pastZeros,
        cause);
  }

  /** Says whether the request is also sent in the other direction. */
  public boolean bothEnds() {
    return sufficient != null && sufficient.bothEnds();
  }

  /** Says whether the rows are found by a range of an index. */
  public boolean readsIndexRange() {
    return request != null
        && request.source() instanceof Source.Indexed indexed
        && !indexed.bounds().isEmpty();
  }

  /** Says whether the rows are found by values that the query has yet to read. */
  public boolean awaitsKeys() {
    return request == null && kind != AccessKind.EMPTY;
  }
}
