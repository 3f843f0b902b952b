package io.ringsql.tools.cells;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.Store;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.SummaryChange;
import io.ringsql.storage.schema.SummaryState;
import io.ringsql.storage.schema.Table;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Puts a summary's saved or copied rows in a new generation, as a refresh would. */
public final class SummaryLoad {
  private final Store store;
  private final Duration timeout;
  private final Summary source;
  private final long token = UUID.randomUUID().getLeastSignificantBits();
  private final Table table;
  private final @Nullable List<Long> basis;

  /**
   * Begins to load a filled summary, which {@code store} defines already.
   *
   * @param intact whether its rows come from the tables that are moved with it
   */
  public SummaryLoad(Store store, Summary source, boolean intact, Duration timeout) {
    this.store = store;
    this.timeout = timeout;
    this.source = source;
    store.changeSchema(
        new SummaryChange.Begin(source.keyspace(), source.name(), token, store.clock().now(), null),
        timeout);
    Schema schema = store.schema();
    Summary begun = schema.summary(source.keyspace(), source.name());
    this.table =
        begun.tableOf(
            begun
                .state()
                .findBuilding(token)
                .orElseThrow(
                    () ->
                        SqlState.CONFLICT.error(
                            "Another client has refreshed %s", source.qualifiedName())));
    this.basis = intact ? begun.basisIn(schema) : null;
  }

  /** Returns the table to write the rows to. */
  public Table table() {
    return table;
  }

  /** Makes the rows the summary's. They are as old as they were in the source. */
  public void finish() {
    SummaryState.Contents old = requireNonNull(source.state().contents());
    SummaryState.FullRefresh last =
        new SummaryState.FullRefresh(0, old.lastFull().began(), old.lastFull().ended());
    SummaryState.Contents contents =
        new SummaryState.Contents(old.rowCount(), old.asOf(), basis, old.refreshed(), last);
    store.changeSchema(
        new SummaryChange.Finish(source.keyspace(), source.name(), token, contents, false),
        timeout);
  }
}
