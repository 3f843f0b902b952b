package io.ringsql.adapter.access;

import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.schema.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The way in which one execution reads a table.
 *
 * @param request what the store is asked; null if nothing is, or if the keys are not known yet
 * @param leftover the conjuncts that the store's rows must still be tested against
 * @param ordered whether the store's rows come in the order that was asked for
 * @param missingKey for a scan, the partition key columns that the condition does not list
 */
public record Access(
    AccessKind kind,
    @Nullable ReadRequest request,
    List<Conjunct> leftover,
    boolean ordered,
    List<Column> missingKey) {
  static final Access EMPTY = new Access(AccessKind.EMPTY, null, List.of(), true, List.of());
  static final Access INDEX = new Access(AccessKind.INDEX, null, List.of(), true, List.of());
  static final Access LOOKUP = new Access(AccessKind.LOOKUP, null, List.of(), true, List.of());
}
