package io.ringsql.adapter.plan.read;

import io.ringsql.adapter.plan.access.Access;
import io.ringsql.adapter.plan.guard.Guard;
import io.ringsql.adapter.plan.guard.ReadBudget;
import io.ringsql.adapter.session.history.Trace;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.security.Rights;
import java.util.Locale;
import java.util.Optional;

/**
 * What the reads of one execution share.
 *
 * @param maxRows the most rows that the caller takes of the whole query
 */
public record ReadContext(
    Store store,
    RequestOptions options,
    Guard guard,
    ReadBudget budget,
    Trace trace,
    OpenReads openReads,
    int pageRows,
    long maxRows) {

  /** Says whether a table is a materialized view whose rows are read from its base table. */
  public boolean readsFromBase(Table table) {
    return table.view() != null && !store.keepsViewRows(table);
  }

  /**
   * Returns the base table's index by which such a view's rows are found, if this read uses one.
   */
  public Optional<Index> baseIndex(ReadRequest request) {
    Table view = request.table();
    return readsFromBase(view) && request.source() instanceof Source.Partitions
        ? store.schema().keyspace(view.keyspace()).indexBehind(view)
        : Optional.empty();
  }

  public Rights rights() {
    return guard.rights();
  }

  /** A store's warning can quote its request, so none is passed on for a hidden table. */
  public RequestOptions optionsFor(Table table) {
    return rights().mayInspect(table)
        ? options
        : new RequestOptions(options.consistency(), options.timeout());
  }

  /** Returns a store's failure to read a table, without its text if the table is hidden. */
  public RingSqlException shown(RingSqlException failure, Table table) {
    SqlState state = failure.state();
    return rights().mayInspect(table)
        ? failure
        : state.error(
            failure,
            "A read behind a view or a summary failed: %s",
            state.name().toLowerCase(Locale.ROOT).replace('_', ' '));
  }

  /** Notes an access, and has the guard judge it. */
  public void admit(Table table, Access access) {
    trace.noteRead(table, access.kind());
    guard.check(table, access);
  }
}
