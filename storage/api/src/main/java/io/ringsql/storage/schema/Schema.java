package io.ringsql.storage.schema;

import io.ringsql.storage.error.SqlState;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * All keyspaces and tables at one moment, by name.
 *
 * @param version rises with every change. A new or truncated table takes it as its id
 */
public record Schema(long version, Map<String, Keyspace> keyspaces) {
  /** The keyspace that a new embedded store or ring starts with. */
  public static final String DEFAULT_KEYSPACE = "public";

  public Schema {
    keyspaces = Collections.unmodifiableSortedMap(new TreeMap<>(keyspaces));
  }

  public static Schema initial() {
    Keyspace first = new Keyspace(DEFAULT_KEYSPACE, new Replication.Simple(3), Map.of());
    return new Schema(1, Map.of(DEFAULT_KEYSPACE, first));
  }

  public Keyspace keyspace(String name) {
    Keyspace keyspace = keyspaces.get(name);
    if (keyspace == null) {
      throw SqlState.NO_SUCH_KEYSPACE
          .error("Keyspace '%s' does not exist", name)
          .among(name, keyspaces.keySet());
    }
    return keyspace;
  }

  public Optional<Table> findTable(String keyspace, String name) {
    return Optional.ofNullable(keyspaces.get(keyspace)).map(found -> found.tables().get(name));
  }

  public Table table(String keyspace, String name) {
    Table table = keyspace(keyspace).tables().get(name);
    if (table == null && findSavedView(keyspace, name).isPresent()) {
      throw SqlState.WRONG_OBJECT_TYPE.error(
          "%s.%s is a view, and no table. It can only be queried, replaced with CREATE OR REPLACE"
              + " VIEW, or dropped with DROP VIEW",
          keyspace, name);
    } else if (table == null && findSummary(keyspace, name).isPresent()) {
      throw SqlState.WRONG_OBJECT_TYPE.error(
          "%s.%s is a summary, and no table. It takes no writes, indexes or changes to its columns. Use REFRESH MATERIALIZED VIEW, or DROP MATERIALIZED VIEW",
          keyspace, name);
    } else if (table == null) {
      throw SqlState.NO_SUCH_TABLE
          .error("Table %s.%s does not exist", keyspace, name)
          .among(name, keyspace(keyspace).tables().keySet());
    }
    return table;
  }

  public Optional<SavedView> findSavedView(String keyspace, String name) {
    return Optional.ofNullable(keyspaces.get(keyspace)).map(found -> found.savedViews().get(name));
  }

  public Optional<Summary> findSummary(String keyspace, String name) {
    return Optional.ofNullable(keyspaces.get(keyspace)).map(found -> found.summaries().get(name));
  }

  public Summary summary(String keyspace, String name) {
    Summary summary = keyspace(keyspace).summaries().get(name);
    if (summary != null) {
      return summary;
    } else if (findRelation(keyspace, name).isPresent()) {
      throw SqlState.WRONG_OBJECT_TYPE.error(
          "%s.%s is no summary, which is a materialized view that holds a query's result until it is refreshed",
          keyspace, name);
    }
    throw SqlState.NO_SUCH_TABLE
        .error("Materialized view %s.%s does not exist", keyspace, name)
        .among(name, keyspace(keyspace).summaries().keySet());
  }

  /**
   * Returns this for a store in which a table can be truncated and keep its id. A summary is no
   * longer {@link Summary#isIntactIn intact} if that happened since its last refresh began.
   */
  public Schema afterTruncations(BiPredicate<Table, Instant> wasTruncatedAfter) {
    Schema result = this;
    for (Summary summary : summaries().toList()) {
      SummaryState.Generation rows = summary.state().current();
      if (rows != null
          && sourcesUnder(summary.definition()).stream()
              .flatMap(source -> findTable(source.keyspace(), source.name()).stream())
              .anyMatch(table -> wasTruncatedAfter.test(table, rows.began()))) {
        Summary ended = summary.with(summary.state().withoutBasis());
        result = result.with(result.keyspace(summary.keyspace()).with(ended));
      }
    }
    return result;
  }

  public Stream<Summary> summaries() {
    return keyspaces.values().stream().flatMap(keyspace -> keyspace.summaries().values().stream());
  }

  /** Returns a table, or a summary's {@link Summary#table}. */
  public Table tableOrSummary(String keyspace, String name) {
    return findSummary(keyspace, name).map(Summary::table).orElseGet(() -> table(keyspace, name));
  }

  /** Finds the query of a saved view or of a summary. */
  public Optional<SavedView> findDefinition(String keyspace, String name) {
    return findSavedView(keyspace, name)
        .or(() -> findSummary(keyspace, name).map(Summary::definition));
  }

  /** Returns each keyspace's {@link Keyspace#definitions}. */
  public Stream<SavedView> definitions() {
    return keyspaces.values().stream().flatMap(Keyspace::definitions);
  }

  /**
   * Returns all that a query depends on, through views and summaries, once each and without
   * columns. The table behind one of CQL's materialized views is among them.
   */
  public Set<SavedView.Source> sourcesUnder(SavedView query) {
    Set<SavedView.Source> found = new LinkedHashSet<>();
    query.sources().forEach(source -> addSources(source.keyspace(), source.name(), found));
    return found;
  }

  private void addSources(String keyspace, String name, Set<SavedView.Source> found) {
    if (found.add(new SavedView.Source(keyspace, name, List.of()))) {
      findDefinition(keyspace, name)
          .ifPresent(
              view ->
                  view.sources().forEach(each -> addSources(each.keyspace(), each.name(), found)));
      findTable(keyspace, name)
          .map(Table::view)
          .ifPresent(view -> addSources(keyspace, view.base(), found));
    }
  }

  void checkSources(SavedView query) {
    for (SavedView.Source source : query.sources()) {
      source.columns().forEach(relation(source.keyspace(), source.name())::column);
    }
  }

  /** Finds one of the {@link #relations}. */
  public Optional<Table> findRelation(String keyspace, String name) {
    return findTable(keyspace, name)
        .or(() -> findSummary(keyspace, name).map(Summary::table))
        .or(() -> findSavedView(keyspace, name).map(SavedView::asTable));
  }

  public Table relation(String keyspace, String name) {
    return findRelation(keyspace, name).orElseGet(() -> table(keyspace, name));
  }

  /** Returns each keyspace's {@link Keyspace#relations}. */
  public Stream<Table> relations() {
    return keyspaces.values().stream().flatMap(keyspace -> keyspace.relations().stream());
  }

  public Stream<SavedView> savedViews() {
    return keyspaces.values().stream().flatMap(keyspace -> keyspace.savedViews().values().stream());
  }

  /** Returns the saved views and summaries, of any keyspace, that have such a source. */
  public List<SavedView> viewsUsing(Predicate<SavedView.Source> source) {
    return definitions().filter(view -> view.sources().stream().anyMatch(source)).toList();
  }

  void refuseIfUsed(String keyspace, String relation, String change) {
    refuseIfUsed(source -> source.is(keyspace, relation), keyspace + "." + relation, change);
  }

  void refuseIfUsed(Table table, String column, String change) {
    refuseIfUsed(
        source -> source.is(table.keyspace(), table.name()) && source.columns().contains(column),
        "Column '" + column + "' of " + table.qualifiedName(),
        change);
  }

  void refuseIfUsed(Predicate<SavedView.Source> source, String subject, String change) {
    List<SavedView> users = viewsUsing(source);
    if (!users.isEmpty()) {
      SavedView user = users.get(0);
      String kind =
          findSummary(user.keyspace(), user.name()).isPresent() ? "materialized view" : "view";
      throw SqlState.DEPENDED_ON.error(
          "%s cannot be %s, since %s %s uses it. Drop the %s first%s",
          subject,
          change,
          kind,
          user.qualifiedName(),
          kind,
          change.equals("dropped") ? ", or add CASCADE" : "");
    }
  }

  /** Returns a table that is to be changed, which a materialized view cannot be. */
  public Table baseTable(String keyspace, String name) {
    Table table = table(keyspace, name);
    if (table.view() != null) {
      throw SqlState.INVALID_DEFINITION.error(
          "%s is a materialized view. Change its base table, or use DROP MATERIALIZED VIEW",
          table.qualifiedName());
    }
    return table;
  }

  public Stream<Table> tables() {
    return keyspaces.values().stream().flatMap(keyspace -> keyspace.tables().values().stream());
  }

  public Stream<QualifiedSequence> sequences() {
    return keyspaces.values().stream()
        .flatMap(
            keyspace ->
                keyspace.sequences().values().stream()
                    .map(each -> new QualifiedSequence(keyspace.name(), each)));
  }

  /** Returns each keyspace's {@link Keyspace#storedTables}. */
  public Stream<Table> storedTables() {
    return keyspaces.values().stream().flatMap(keyspace -> keyspace.storedTables().stream());
  }

  /** Fails unless {@code table} is still as this schema has it. Its options change no row. */
  @SuppressWarnings("ReferenceEquality") // The common case, decided without a deep comparison.
  public void checkCurrent(Table table) {
    if (table.kind() == Table.Kind.SUMMARY) {
      checkGeneration(table);
      return;
    }
    Table current = findTable(table.keyspace(), table.name()).orElse(null);
    if (current == null
        && keyspaces.containsKey(table.keyspace())
        && table.equals(SequenceTable.of(table.keyspace()))) {
      return;
    }
    if (current != table
        && (current == null
            || !table.equals(current.withOptions(current.defaultTtl(), table.options())))) {
      throw SqlState.SCHEMA_CHANGED.error(
          "Table %s was dropped, truncated or altered while in use", table.qualifiedName());
    }
  }

  private void checkGeneration(Table table) {
    Summary summary = findSummary(table.keyspace(), table.name()).orElse(null);
    if (summary == null
        || !summary.shape().columns().equals(table.columns())
        || (table.id() == 0
            ? summary.isFilled()
            : summary.state().generations().noneMatch(each -> each.tableId() == table.id()))) {
      throw SqlState.SCHEMA_CHANGED.error(
          "Summary %s was refreshed or dropped while in use", table.qualifiedName());
    }
  }

  long nextVersion() {
    return version + 1;
  }

  Schema with(Keyspace keyspace) {
    Map<String, Keyspace> changed = new TreeMap<>(keyspaces);
    changed.put(keyspace.name(), keyspace);
    return new Schema(nextVersion(), changed);
  }

  Schema with(Table table) {
    return with(keyspace(table.keyspace()).with(table));
  }

  Schema without(String keyspace) {
    Map<String, Keyspace> changed = new TreeMap<>(keyspaces);
    changed.remove(keyspace);
    return new Schema(nextVersion(), changed);
  }
}
