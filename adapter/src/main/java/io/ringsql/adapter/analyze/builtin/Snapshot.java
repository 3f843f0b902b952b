package io.ringsql.adapter.analyze.builtin;

import com.google.common.base.Suppliers;
import io.ringsql.adapter.analyze.pgcatalog.PgCatalog;
import io.ringsql.adapter.analyze.pgcatalog.PgObjects;
import io.ringsql.adapter.analyze.rights.VisibleSchema;
import io.ringsql.adapter.session.history.Trace;
import io.ringsql.adapter.session.history.UserHistory;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.security.Rights;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What the built-in tables show to one execution. Each part is fetched once, so joins agree. */
public final class Snapshot {
  private final Store store;
  private final Duration timeout;
  private final Rights rights;
  private final Map<Table, TableSize> sizes = new HashMap<>();
  private final Supplier<Schema> schema;
  private final Supplier<List<UserHistory.Entry>> statements;

  private final Supplier<PgCatalog> catalog;

  public Snapshot(Store store, Settings settings, Trace trace) {
    this.store = store;
    this.timeout = settings.timeout();
    Supplier<Schema> stored = Suppliers.memoize(() -> store.refreshSchema(timeout));
    this.rights = settings.rights();
    this.schema =
        Suppliers.memoize(
            () ->
                BuiltIns.over(VisibleSchema.forListing(stored.get(), rights), settings.protocol()));
    this.statements = Suppliers.memoize(trace.history()::newestFirst);
    this.catalog =
        Suppliers.memoize(
            () -> {
              PgObjects all = BuiltIns.objectsOf(stored.get());
              PgObjects visible = rights.readsAll() ? all : all.within(schema.get());
              return new PgCatalog(visible, settings, trace.sessionId(), this::size);
            });
  }

  public PgCatalog catalog() {
    return catalog.get();
  }

  Schema schema() {
    return schema.get();
  }

  Rights rights() {
    return rights;
  }

  List<UserHistory.Entry> statements() {
    return statements.get();
  }

  TableSize size(Table table) {
    return sizes.computeIfAbsent(table, this::estimate);
  }

  /** A table that cannot be read, or has just been dropped, must not hide the others. */
  private TableSize estimate(Table table) {
    try {
      return table.view() == null || store.keepsViewRows(table)
          ? store.estimateSize(table, timeout)
          : TableSize.UNKNOWN;
    } catch (RingSqlException e) {
      if (e.state() == SqlState.CANCELLED) {
        throw e;
      }
      return TableSize.UNKNOWN;
    }
  }
}
