package io.ringsql.storage.schema;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.StructType;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A group of tables that are replicated alike. JDBC calls it a schema.
 *
 * @param tables CQL's materialized views too
 * @param types the user types, none of them frozen
 * @param savedViews the views that are not materialized
 */
public record Keyspace(
    String name,
    Replication replication,
    Map<String, Table> tables,
    Map<String, Index> indexes,
    Map<String, StructType> types,
    Map<String, Sequence> sequences,
    Map<String, SavedView> savedViews,
    Map<String, Summary> summaries) {
  public Keyspace {
    summaries = Collections.unmodifiableSortedMap(new TreeMap<>(summaries));
    savedViews = Collections.unmodifiableSortedMap(new TreeMap<>(savedViews));
    sequences = Collections.unmodifiableSortedMap(new TreeMap<>(sequences));
    tables = Collections.unmodifiableSortedMap(new TreeMap<>(tables));
    indexes = Collections.unmodifiableSortedMap(new TreeMap<>(indexes));
    types = Collections.unmodifiableSortedMap(new TreeMap<>(types));
  }

  public Keyspace(String name, Replication replication, Map<String, Table> tables) {
    this(name, replication, tables, Map.of(), Map.of());
  }

  public Keyspace(
      String name,
      Replication replication,
      Map<String, Table> tables,
      Map<String, Index> indexes,
      Map<String, StructType> types) {
    this(name, replication, tables, indexes, types, Map.of(), Map.of(), Map.of());
  }

  /** Returns all that a query can read, by name, with each saved view {@link SavedView#asTable}. */
  public List<Table> relations() {
    return Stream.concat(tablesAndSummaries(), savedViews.values().stream().map(SavedView::asTable))
        .sorted(Comparator.comparing(Table::name))
        .toList();
  }

  /** Returns the tables, and each summary's {@link Summary#table}. */
  public Stream<Table> tablesAndSummaries() {
    return Stream.concat(tables.values().stream(), summaries.values().stream().map(Summary::table));
  }

  /** Returns the queries of the saved views and of the summaries. */
  public Stream<SavedView> definitions() {
    return Stream.concat(
        savedViews.values().stream(), summaries.values().stream().map(Summary::definition));
  }

  /** Returns the tables, the summaries' generations, and the {@link SequenceTable} if needed. */
  public List<Table> storedTables() {
    Stream<Table> positions =
        sequences.isEmpty() ? Stream.empty() : Stream.of(SequenceTable.of(name));
    Stream<Table> generations = summaries.values().stream().flatMap(Summary::storedTables);
    return Stream.of(tables.values().stream(), generations, positions)
        .flatMap(some -> some)
        .toList();
  }

  public Sequence sequence(String sequenceName) {
    Sequence sequence = sequences.get(sequenceName);
    if (sequence == null && tables.containsKey(sequenceName)) {
      throw SqlState.WRONG_OBJECT_TYPE.error(
          "%s.%s is a table, and no sequence", name, sequenceName);
    } else if (sequence == null) {
      throw SqlState.NO_SUCH_TABLE.error("Sequence %s.%s does not exist", name, sequenceName);
    }
    return sequence;
  }

  /** Returns the sequences that a table's columns own. */
  public List<Sequence> sequencesOf(String table) {
    return sequences.values().stream()
        .filter(each -> each.owner() != null && each.owner().table().equals(table))
        .toList();
  }

  /** Returns the sequence that gives a column its identity, or else any that the column owns. */
  public Optional<Sequence> sequenceOf(Table table, TableColumn column) {
    ColumnRules.Identity identity = column.rules().identity();
    Sequence.Owner owner = new Sequence.Owner(table.name(), column.name());
    return identity != null
        ? Optional.of(sequence(identity.sequence()))
        : sequences.values().stream().filter(each -> owner.equals(each.owner())).findFirst();
  }

  /** Tables, views and sequences share their names, as in PostgreSQL. */
  public boolean hasRelation(String relation) {
    return tables.containsKey(relation)
        || sequences.containsKey(relation)
        || savedViews.containsKey(relation)
        || summaries.containsKey(relation);
  }

  public List<Index> indexesOf(String table) {
    return indexes.values().stream().filter(index -> index.table().equals(table)).toList();
  }

  /**
   * Returns the indexes that a read of a table may name: its own that {@link Index#servesReads},
   * and those of its views.
   */
  public List<Index> readableIndexesOf(Table table) {
    return Stream.concat(
            indexesOf(table.name()).stream().filter(index -> index.servesReads(table)),
            viewsOf(table.name()).stream().flatMap(view -> indexBehind(view).stream()))
        .toList();
  }

  /** Returns the {@link #readableIndexesOf} all tables, in one pass. */
  public List<Index> readableIndexes() {
    return Stream.concat(
            indexes.values().stream()
                .filter(
                    index ->
                        tables.containsKey(index.table())
                            && index.servesReads(requireNonNull(tables.get(index.table())))),
            tables.values().stream()
                .filter(table -> table.view() != null)
                .flatMap(view -> indexBehind(view).stream()))
        .toList();
  }

  public List<Table> viewsOf(String table) {
    return tables.values().stream()
        .filter(each -> each.view() != null && each.view().base().equals(table))
        .toList();
  }

  /**
   * Returns the index of its base table through which a view is read, on a store that keeps no rows
   * for views. None is needed if the view's partition key gives that of the base table.
   */
  public Optional<Index> indexBehind(Table view) {
    Table base = requireNonNull(tables.get(requireNonNull(view.view()).base()));
    List<TableColumn> given =
        view.partitionKey().stream().map(key -> base.column(key.name())).toList();
    // The column that is furthest from the base table's partition key is likely to choose the
    // fewest rows.
    return given.stream()
        .filter(column -> !given.containsAll(base.partitionKey()))
        .max(Comparator.comparing(TableColumn::role))
        .map(
            column ->
                new Index(
                    view.id(),
                    view.name(),
                    base.name(),
                    column.name(),
                    Index.Target.defaultFor(column.type()),
                    Map.of()));
  }

  public StructType type(String typeName) {
    StructType type = types.get(typeName);
    if (type == null) {
      throw SqlState.NO_SUCH_OBJECT.error("Type %s.%s does not exist", name, typeName);
    }
    return type;
  }

  /** Returns a type in which each user type has the fields that it has here. */
  public DataType resolve(DataType type) {
    if (type instanceof StructType struct && struct.name() != null) {
      StructType known = type(struct.name());
      return new StructType(
          known.name(),
          known.fieldNames(),
          known.parts().stream().map(this::resolve).toList(),
          struct.frozen());
    }
    return type.withParts(type.parts().stream().map(this::resolve).toList());
  }

  void checkNameIsFree(String relation) {
    if (savedViews.containsKey(relation)) {
      throw SqlState.DUPLICATE_TABLE.error("View %s.%s already exists", name, relation);
    } else if (summaries.containsKey(relation)) {
      throw SqlState.DUPLICATE_TABLE.error(
          "Materialized view %s.%s already exists", name, relation);
    } else if (hasRelation(relation)) {
      throw SqlState.DUPLICATE_TABLE.error(
          "%s %s.%s already exists",
          tables.containsKey(relation) ? "Table" : "Sequence", name, relation);
    }
  }

  void refuseIfViewed(Table table, String change) {
    List<Table> views = viewsOf(table.name());
    if (!views.isEmpty()) {
      throw SqlState.DEPENDED_ON.error(
          "%s cannot %s while it has the materialized view %s",
          table.qualifiedName(), change, views.get(0).name());
    }
  }

  Keyspace with(Replication changed) {
    return new Keyspace(name, changed, tables, indexes, types, sequences, savedViews, summaries);
  }

  Keyspace with(Table table) {
    return table.kind() == Table.Kind.SUMMARY
        ? with(requireNonNull(summaries.get(table.name())).withShape(table))
        : withTables(all -> all.put(table.name(), table));
  }

  Keyspace with(Summary summary) {
    return withSummaries(all -> all.put(summary.name(), summary));
  }

  Keyspace withoutSummary(String summary) {
    return withSummaries(all -> all.remove(summary));
  }

  Keyspace with(Index index) {
    return withIndexes(all -> all.put(index.name(), index));
  }

  Keyspace with(SavedView view) {
    return withSavedViews(all -> all.put(view.name(), view));
  }

  Keyspace withoutSavedView(String view) {
    return withSavedViews(all -> all.remove(view));
  }

  Keyspace with(Sequence sequence) {
    return withSequences(all -> all.put(sequence.name(), sequence));
  }

  /** Adds or replaces a user type, also in the tables and types that use it. */
  Keyspace with(StructType type) {
    Keyspace source = withTypes(all -> all.put(requireNonNull(type.name()), type));
    return source
        .withTypes(all -> all.replaceAll((typeName, old) -> (StructType) source.resolve(old)))
        .withTables(all -> all.replaceAll((tableName, old) -> old.withTypes(source::resolve)))
        .withSummaries(
            all ->
                all.replaceAll(
                    (summaryName, old) -> old.withShape(old.shape().withTypes(source::resolve))));
  }

  /** Replaces a table, and makes its indexes and sequences follow its new names. */
  Keyspace withRenamed(String before, Table after, UnaryOperator<String> columnName) {
    Keyspace result = withTables(all -> all.remove(before)).with(after);
    for (Index old : indexesOf(before)) {
      String column = columnName.apply(old.column());
      result =
          result.with(
              new Index(old.id(), old.name(), after.name(), column, old.target(), old.options()));
    }
    for (Sequence old : sequences.values()) {
      Sequence.Owner owner = old.owner();
      if (owner != null && owner.table().equals(before)) {
        String column = columnName.apply(owner.column());
        result = result.with(old.withOwner(new Sequence.Owner(after.name(), column)));
      }
    }
    return result;
  }

  Keyspace without(String table) {
    return withTables(all -> all.remove(table))
        .withoutIndexes(indexesOf(table))
        .withoutSequences(sequencesOf(table)::contains);
  }

  Keyspace withoutIndexes(List<Index> dropped) {
    return withIndexes(all -> all.values().removeAll(dropped));
  }

  Keyspace withoutType(String typeName) {
    return withTypes(all -> all.remove(typeName));
  }

  Keyspace withoutSequences(Predicate<Sequence> dropped) {
    return withSequences(all -> all.values().removeIf(dropped));
  }

  private Keyspace withTables(Consumer<Map<String, Table>> edit) {
    return new Keyspace(
        name, replication, edited(tables, edit), indexes, types, sequences, savedViews, summaries);
  }

  private Keyspace withIndexes(Consumer<Map<String, Index>> edit) {
    return new Keyspace(
        name, replication, tables, edited(indexes, edit), types, sequences, savedViews, summaries);
  }

  private Keyspace withTypes(Consumer<Map<String, StructType>> edit) {
    return new Keyspace(
        name, replication, tables, indexes, edited(types, edit), sequences, savedViews, summaries);
  }

  private Keyspace withSequences(Consumer<Map<String, Sequence>> edit) {
    return new Keyspace(
        name, replication, tables, indexes, types, edited(sequences, edit), savedViews, summaries);
  }

  private Keyspace withSavedViews(Consumer<Map<String, SavedView>> edit) {
    return new Keyspace(
        name, replication, tables, indexes, types, sequences, edited(savedViews, edit), summaries);
  }

  private Keyspace withSummaries(Consumer<Map<String, Summary>> edit) {
    return new Keyspace(
        name, replication, tables, indexes, types, sequences, savedViews, edited(summaries, edit));
  }

  private static <T> Map<String, T> edited(Map<String, T> before, Consumer<Map<String, T>> edit) {
    Map<String, T> after = new TreeMap<>(before);
    edit.accept(after);
    return after;
  }
}
