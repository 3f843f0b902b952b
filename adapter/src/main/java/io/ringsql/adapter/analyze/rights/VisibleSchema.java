package io.ringsql.adapter.analyze.rights;

import com.google.common.collect.Maps;
import io.ringsql.adapter.analyze.ddl.ColumnSequences;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.SummaryState;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.security.Rights;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes out of a store's schema what a user may not read, so that it seems not to exist. */
public final class VisibleSchema {
  /**
   * The version of a listing that is not whole. It can change while the store's schema does not.
   */
  public static final long NO_VERSION = 0;

  private static final String NOT_SHOWN = "/* Not shown: it uses what this user may not read */";

  private VisibleSchema() {}

  /**
   * Returns the schema in which names are resolved. What it keeps is as the store has it, and so
   * may refer to what was taken out.
   */
  public static Schema forNames(Schema stored, Rights rights) {
    if (rights.readsAll()) {
      return stored;
    }
    Map<String, Keyspace> reached = Maps.filterKeys(stored.keyspaces(), rights::reaches);
    return new Schema(
        stored.version(), Maps.transformValues(reached, each -> readable(each, rights)));
  }

  /** Returns the schema to show, in which no definition tells of what was taken out. */
  public static Schema forListing(Schema stored, Rights rights) {
    if (rights.readsAll()) {
      return stored;
    }
    return new Schema(
        NO_VERSION,
        Maps.transformValues(
            forNames(stored, rights).keyspaces(), each -> redacted(each, stored, rights)));
  }

  /** Says whether the user may read all that a query depends on, at any depth. */
  public static boolean showsAllUnder(SavedView query, Schema stored, Rights rights) {
    return stored.sourcesUnder(query).stream()
        .allMatch(each -> rights.mayRead(each.keyspace(), each.name()));
  }

  /** Says whether a column's default uses a sequence that the user may not read. */
  public static boolean hidesDefault(
      String keyspace, TableColumn column, Schema stored, Rights rights) {
    return !rights.readsAll()
        && ColumnSequences.of(keyspace, column).stream()
            .anyMatch(
                used ->
                    Optional.ofNullable(stored.keyspaces().get(used.keyspaceOr(keyspace)))
                        .map(owner -> owner.sequences().get(used.name()))
                        .filter(sequence -> !rights.mayRead(used.keyspaceOr(keyspace), sequence))
                        .isPresent());
  }

  private static Keyspace readable(Keyspace all, Rights rights) {
    String keyspace = all.name();
    if (rights.mayRead(keyspace, (String) null)) {
      return all;
    }
    List<TableColumn> columns =
        all.relations().stream()
            .filter(table -> rights.mayRead(keyspace, table.name()))
            .flatMap(table -> table.columns().stream())
            .toList();
    return new Keyspace(
        keyspace,
        all.replication(),
        Maps.filterKeys(all.tables(), name -> rights.mayRead(keyspace, name)),
        Maps.filterValues(all.indexes(), index -> rights.mayRead(keyspace, index.table())),
        Maps.filterKeys(
            all.types(), type -> columns.stream().anyMatch(each -> each.type().uses(type))),
        Maps.filterValues(all.sequences(), sequence -> rights.mayRead(keyspace, sequence)),
        Maps.filterKeys(all.savedViews(), name -> rights.mayRead(keyspace, name)),
        Maps.filterKeys(all.summaries(), name -> rights.mayRead(keyspace, name)));
  }

  private static Keyspace redacted(Keyspace kept, Schema stored, Rights rights) {
    return new Keyspace(
        kept.name(),
        kept.replication(),
        Maps.transformValues(kept.tables(), table -> redacted(table, stored, rights)),
        kept.indexes(),
        kept.types(),
        Maps.transformValues(
            kept.sequences(),
            each ->
                each.owner() == null || kept.tables().containsKey(each.owner().table())
                    ? each
                    : each.withOwner(null)),
        Maps.transformValues(kept.savedViews(), view -> redacted(view, rights)),
        Maps.transformValues(kept.summaries(), summary -> redacted(summary, stored, rights)));
  }

  private static Table redacted(Table table, Schema stored, Rights rights) {
    Table shown = rights.mayInspect(table) ? table : withoutBase(table);
    for (TableColumn column : table.columns()) {
      if (hidesDefault(table.keyspace(), column, stored, rights)) {
        shown = shown.withColumn(column.withRules(column.rules().withDefault(NOT_SHOWN + " NULL")));
      }
    }
    return shown;
  }

  private static Table withoutBase(Table view) {
    return new Table(
        view.id(),
        view.keyspace(),
        view.name(),
        view.columns(),
        view.partitionKey(),
        view.clustering(),
        view.nextColumnId(),
        view.defaultTtl(),
        view.kind(),
        view.nullableKeys(),
        view.options(),
        null);
  }

  private static SavedView redacted(SavedView view, Rights rights) {
    return rights.mayReadSources(view)
        ? view
        : new SavedView(view.keyspace(), view.name(), NOT_SHOWN, view.columns(), List.of());
  }

  /** The error of a refresh can quote any row that it read. */
  private static Summary redacted(Summary summary, Schema stored, Rights rights) {
    SummaryState state = summary.state();
    SummaryState.Failure failure = state.failure();
    if (failure != null && !showsAllUnder(summary.definition(), stored, rights)) {
      failure = new SummaryState.Failure(failure.time(), "The refresh failed");
    }
    return new Summary(
        redacted(summary.definition(), rights),
        summary.shape(),
        summary.zone(),
        summary.refreshEvery(),
        summary.gracePeriod(),
        summary.mayScan(),
        new SummaryState(
            state.revision(),
            state.current(),
            state.contents(),
            state.building(),
            state.retired(),
            failure));
  }
}
