package io.ringsql.storage.cassandra.catalog;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.metadata.schema.ClusteringOrder;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.RelationMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.ViewMetadata;
import io.ringsql.storage.cassandra.cql.CatalogTable;
import io.ringsql.storage.cassandra.cql.TableNames;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.schema.TableOptions;
import io.ringsql.storage.schema.ViewQuery;
import io.ringsql.storage.type.StructType;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** The Java driver's description of a keyspace as RingSQL's. */
final class Keyspaces {
  /** By name, since a user may well call a keyspace {@code system_logs}. */
  private static final Set<String> SYSTEM =
      Set.of("system", "system_auth", "system_distributed", "system_schema", "system_traces");

  private static final CqlIdentifier COMMENT = CqlIdentifier.fromInternal("comment");
  private static final CqlIdentifier GC_GRACE = CqlIdentifier.fromInternal("gc_grace_seconds");
  private static final CqlIdentifier COMPACTION = CqlIdentifier.fromInternal("compaction");
  private static final CqlIdentifier DEFAULT_TTL =
      CqlIdentifier.fromInternal("default_time_to_live");

  private Keyspaces() {}

  /** Adds to {@code lackingRules} the id of each table whose rules the entries do not give. */
  static Keyspace of(CatalogEntries entries, Supplement supplement, Set<Long> lackingRules) {
    KeyspaceMetadata keyspace = entries.source();
    String name = keyspace.getName().asInternal();
    Table.Kind kind =
        keyspace.isVirtual() || SYSTEM.contains(name) ? Table.Kind.SYSTEM : Table.Kind.TABLE;
    Map<String, Table> tables = new HashMap<>();
    Map<String, Index> indexes = new HashMap<>();
    Map<String, Sequence> sequences = new HashMap<>();
    entries.sequences().forEach(sequence -> sequences.put(sequence.name(), sequence));
    for (TableMetadata source : keyspace.getTables().values()) {
      if (!isCatalog(source) && !TableNames.isOfGeneration(source.getName().asInternal())) {
        TableRules rules =
            withRules(table(source, kind, entries, supplement), source, entries, lackingRules);
        Table table = rules.table();
        rules.sequences().forEach(sequence -> sequences.put(sequence.name(), sequence));
        tables.put(table.name(), table);
        source
            .getIndexes()
            .forEach((id, index) -> indexes.put(id.asInternal(), Indexes.of(index, table)));
      }
    }
    keyspace
        .getViews()
        .forEach(
            (id, view) ->
                tables.put(id.asInternal(), table(view, Table.Kind.VIEW, entries, supplement)));
    Map<String, StructType> types = new HashMap<>();
    keyspace
        .getUserDefinedTypes()
        .forEach((id, type) -> types.put(id.asInternal(), CqlTypes.userType(type, false)));
    Map<String, SavedView> views = new HashMap<>();
    entries.savedViews().forEach(view -> views.put(view.name(), view));
    // A CQL client knows no such view, and may have given its name to a table.
    views.keySet().removeAll(tables.keySet());
    Map<String, Summary> summaries = new HashMap<>();
    entries.summaries().forEach(summary -> summaries.put(summary.name(), summary));
    summaries.keySet().removeAll(tables.keySet());
    return new Keyspace(
        name,
        replication(keyspace.getReplication()),
        tables,
        indexes,
        types,
        sequences,
        views,
        summaries);
  }

  private static TableRules withRules(
      Table plain, TableMetadata source, CatalogEntries entries, Set<Long> lackingRules) {
    Optional<TableRules> found = source.getId().flatMap(id -> entries.rulesOf(id, plain));
    if (found.isPresent()) {
      return found.get();
    } else if (RulesNote.isIn(comment(source))) {
      lackingRules.add(plain.id());
    }
    TableColumn key = plain.partitionKey().get(0);
    return new TableRules(
        RulesNote.hidesKey(comment(source))
            ? plain.withColumn(key.withRules(ColumnRules.NONE.asHiddenKey()))
            : plain,
        List.of());
  }

  static boolean hasCatalog(KeyspaceMetadata keyspace) {
    return keyspace.getTable(CatalogTable.NAME).filter(Keyspaces::isCatalog).isPresent();
  }

  /** A user's own table may have the name too. */
  private static boolean isCatalog(TableMetadata table) {
    return table.getName().asInternal().equals(CatalogTable.NAME)
        && CatalogTable.COLUMNS.stream().allMatch(name -> table.getColumn(name).isPresent());
  }

  static String comment(RelationMetadata table) {
    return table.getOptions().get(COMMENT) instanceof String text ? text : "";
  }

  /**
   * Says whether a read as of {@code time} from now leaves out all that has expired or been
   * deleted.
   */
  static boolean purgesBy(RelationMetadata table, Duration time) {
    Map<CqlIdentifier, Object> options = table.getOptions();
    return options.get(GC_GRACE) instanceof Integer grace
        && grace < time.toSeconds()
        && options.get(COMPACTION) instanceof Map<?, ?> compaction
        && !Boolean.parseBoolean((String) compaction.get("only_purge_repaired_tombstones"));
  }

  private static Replication replication(Map<String, String> options) {
    if (!options.getOrDefault("class", "").endsWith("NetworkTopologyStrategy")) {
      return new Replication.Simple(factor(options.getOrDefault("replication_factor", "1")));
    }
    Map<String, Integer> factors = new HashMap<>();
    options.forEach(
        (datacenter, factor) -> {
          if (!datacenter.equals("class")) {
            factors.put(datacenter, factor(factor));
          }
        });
    return new Replication.PerDatacenter(factors);
  }

  /** In {@code 3/1}, one of the three replicas is transient. */
  private static int factor(String text) {
    return Integer.parseInt(text.split("/", -1)[0].strip());
  }

  private static Table table(
      RelationMetadata table, Table.Kind kind, CatalogEntries entries, Supplement supplement) {
    Map<CqlIdentifier, TableColumn> columns = new HashMap<>();
    for (ColumnMetadata column : table.getColumns().values()) {
      columns.put(column.getName(), column(table, column, columns.size()));
    }
    Function<ColumnMetadata, TableColumn> ours =
        column -> requireNonNull(columns.get(column.getName()));
    List<TableColumn> primaryKey = table.getPrimaryKey().stream().map(ours).toList();
    int partitionEnd = table.getPartitionKey().size();
    return new Table(
        table.getId().map(entries::numberOf).orElse(0L),
        table.getKeyspace().asInternal(),
        table.getName().asInternal(),
        DeclaredOrder.restore(primaryKey, List.copyOf(columns.values()), comment(table)),
        primaryKey.subList(0, partitionEnd),
        primaryKey.subList(partitionEnd, primaryKey.size()),
        columns.size(),
        table.getOptions().get(DEFAULT_TTL) instanceof Integer seconds ? seconds : 0,
        kind,
        true,
        new TableOptions(
            options(table, entries, supplement),
            table.getId().map(id -> entries.commentsOf(id, columns.values())).orElse(Map.of())),
        table instanceof ViewMetadata view
            ? new ViewQuery(
                view.getBaseTable().asInternal(),
                view.getWhereClause().orElse(""),
                view.includesAllColumns())
            : null);
  }

  /** Returns the options as a new table would be given them. CQL cannot set the extensions. */
  private static Map<String, Object> options(
      RelationMetadata table, CatalogEntries catalog, Supplement supplement) {
    Map<String, Object> options = new HashMap<>(supplement.optionsOf(table));
    table
        .getOptions()
        .forEach(
            (name, value) ->
                options.put(
                    name.asInternal(),
                    value instanceof Map<?, ?> entries
                        ? Collections.unmodifiableMap(new TreeMap<>(entries))
                        : value.toString()));
    options.remove(DEFAULT_TTL.asInternal());
    options.remove("extensions");
    if (table.getId().filter(catalog::isScannable).isPresent()) {
      options.put(TableOptions.SCANNABLE, "true");
    }
    options.put(
        TableOptions.COMMENT, RulesNote.withoutNote(DeclaredOrder.withoutNote(comment(table))));
    options.remove(TableOptions.COMMENT, "");
    return options;
  }

  private static TableColumn column(RelationMetadata table, ColumnMetadata column, int id) {
    ClusteringOrder order = table.getClusteringColumns().get(column);
    TableColumn.Role role;
    if (table.getPartitionKey().contains(column)) {
      role = TableColumn.Role.PARTITION_KEY;
    } else if (order != null) {
      role = TableColumn.Role.CLUSTERING;
    } else {
      role = column.isStatic() ? TableColumn.Role.STATIC : TableColumn.Role.REGULAR;
    }
    String name = column.getName().asInternal();
    return new TableColumn(
        id, name, CqlTypes.of(column.getType()), role, order == ClusteringOrder.DESC);
  }
}
