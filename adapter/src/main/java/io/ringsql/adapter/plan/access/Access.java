package io.ringsql.adapter.plan.access;

import io.ringsql.storage.read.ReadRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The way in which one execution reads a table.
 *
 * @param request what the store is asked; null if nothing is, or if the keys are not known yet
 * @param leftover the conjuncts that the store's rows must still be tested against
 * @param ordered whether the store's rows come in the order that was asked for
 * @param cause empty unless the kind is {@link AccessKind#FULL_SCAN}
 */
public record Access(
    AccessKind kind,
    @Nullable ReadRequest request,
    List<Conjunct> leftover,
    boolean ordered,
    ScanCause cause) {
  static final Access EMPTY = new Access(AccessKind.EMPTY, null, List.of(), true, ScanCause.NONE);
  static final Access INDEX = new Access(AccessKind.INDEX, null, List.of(), true, ScanCause.NONE);
  static final Access LOOKUP = new Access(AccessKind.LOOKUP, null, List.of(), true, ScanCause.NONE);

  /** Says whether the rows are found by values that the query has yet to read. */
  public boolean awaitsKeys() {
    return request == null && kind != AccessKind.EMPTY;
  }
}
