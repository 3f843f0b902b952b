package io.ringsql.adapter.analyze.ddl;

import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.parse.statement.Definition;
import io.ringsql.adapter.parse.statement.Definition.ColumnSyntax;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableBuilder;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks one DDL statement, and notes what it says that will not be kept. */
public final class DefinitionReader {
  private static final Replication DEFAULT_REPLICATION = new Replication.Simple(3);
  private static final String DEFAULT_TTL = "default_time_to_live";

  /** CQL's names for the one kind of index that is made. */
  private static final Pattern STORAGE_ATTACHED =
      Pattern.compile("(?i)sai|(org\\.apache\\.cassandra\\.index\\.sai\\.)?StorageAttachedIndex");

  /** CQL's table options. Any other name is a mistake, such as a misspelt time to live. */
  private static final Set<String> TUNING_OPTIONS =
      Set.of(
          "additional_write_policy",
          "allow_auto_snapshot",
          "bloom_filter_fp_chance",
          "caching",
          "cdc",
          "comment",
          "compact storage",
          "compaction",
          "compression",
          "crc_check_chance",
          "dclocal_read_repair_chance",
          "extensions",
          "gc_grace_seconds",
          "incremental_backups",
          "max_index_interval",
          "memtable",
          "memtable_flush_period_in_ms",
          "min_index_interval",
          "read_repair",
          "read_repair_chance",
          "speculative_retry");

  private final @Nullable String keyspace;
  private final List<String> notKept = new ArrayList<>();
  private boolean tookDefaultReplication;

  /** Unqualified table names belong to {@code keyspace}. */
  public DefinitionReader(@Nullable String keyspace) {
    this.keyspace = keyspace;
  }

  /** Says whether what was read creates a keyspace, and does not state its replication. */
  public boolean tookDefaultReplication() {
    return tookDefaultReplication;
  }

  public SchemaChange read(Definition definition) {
    if (definition instanceof Definition.CreateKeyspace create) {
      Optional<Replication> given = replication(create.options());
      tookDefaultReplication = given.isEmpty();
      return new SchemaChange.CreateKeyspace(
          create.name(), given.orElse(DEFAULT_REPLICATION), create.ifNotExists());
    }
    if (definition instanceof Definition.AlterKeyspace alter) {
      Replication replication =
          replication(alter.options())
              .orElseThrow(
                  () ->
                      SqlState.INVALID_DEFINITION.error(
                          "ALTER KEYSPACE needs WITH replication = {...}"));
      return new SchemaChange.AlterKeyspace(alter.name(), replication, alter.ifExists());
    }
    if (definition instanceof Definition.DropKeyspace drop) {
      return new SchemaChange.DropKeyspace(drop.name(), drop.ifExists());
    }
    if (definition instanceof Definition.CreateTable create) {
      return new SchemaChange.CreateTable(table(create), create.ifNotExists());
    }
    if (definition instanceof Definition.DropTable drop) {
      return new SchemaChange.DropTable(
          keyspaceOf(drop.table()), drop.table().name(), drop.ifExists());
    }
    if (definition instanceof Definition.Truncate truncate) {
      return new SchemaChange.Truncate(keyspaceOf(truncate.table()), truncate.table().name());
    }
    if (definition instanceof Definition.AddColumns add) {
      List<SchemaChange.NewColumn> columns =
          add.columns().stream()
              .map(
                  column ->
                      new SchemaChange.NewColumn(
                          column.name(), type(column, false), column.isStatic()))
              .toList();
      return new SchemaChange.AddColumns(
          keyspaceOf(add.table()), add.table().name(), columns, add.ifNotExists());
    }
    if (definition instanceof Definition.CreateIndex create) {
      return index(create);
    }
    if (definition instanceof Definition.DropIndex drop) {
      return new SchemaChange.DropIndex(
          keyspaceOf(drop.index()), drop.index().name(), drop.ifExists());
    }
    Definition.DropColumns drop = (Definition.DropColumns) definition;
    return new SchemaChange.DropColumns(
        keyspaceOf(drop.table()), drop.table().name(), drop.columns(), drop.ifExists());
  }

  /** Returns the warnings about the statement that was read. */
  public List<Warning> warnings() {
    return notKept.isEmpty()
        ? List.of()
        : List.of(
            new Warning(
                SqlState.OPTION_NOT_KEPT, "Accepted, but not kept: " + String.join(", ", notKept)));
  }

  private String keyspaceOf(TableName table) {
    return table.keyspaceOr(keyspace);
  }

  private Optional<Replication> replication(Map<String, Object> options) {
    Replication replication = null;
    for (Map.Entry<String, Object> option : options.entrySet()) {
      if (option.getKey().equals("replication")) {
        replication = ReplicationOption.read(option.getValue());
      } else if (!option.getKey().equals("durable_writes")) {
        throw SqlState.INVALID_DEFINITION.error("Unknown keyspace option '%s'", option.getKey());
      } else if (!option.getValue().equals("true")) {
        notKept.add(option.getKey());
      }
    }
    return Optional.ofNullable(replication);
  }

  private Table table(Definition.CreateTable create) {
    String name = create.table().name();
    if (create.keys().size() != 1) {
      throw SqlState.INVALID_DEFINITION.error(
          "Table %s needs exactly one PRIMARY KEY, whose first part places each row", name);
    }
    Definition.PrimaryKey key = create.keys().get(0);
    TableBuilder table =
        Table.builder(keyspaceOf(create.table()), name)
            .partitionKey(key.partitionKey().toArray(String[]::new))
            .clustering(key.clustering().toArray(String[]::new));
    for (ColumnSyntax column : create.columns()) {
      boolean isKey =
          key.partitionKey().contains(column.name()) || key.clustering().contains(column.name());
      table.column(column.name(), type(column, isKey));
      if (column.isStatic()) {
        table.makeStatic(column.name());
      }
    }
    for (int i = 0; i < create.order().size(); i++) {
      Definition.Ordering ordering = create.order().get(i);
      if (key.clustering().indexOf(ordering.column()) != i) {
        throw SqlState.INVALID_DEFINITION.error(
            "CLUSTERING ORDER BY must follow the clustering columns %s, but has '%s' in place %d",
            key.clustering(), ordering.column(), i + 1);
      }
      if (ordering.descending()) {
        table.descending(ordering.column());
      }
    }
    create.options().forEach((option, value) -> applyOption(table, option, value));
    return table.build();
  }

  private SchemaChange index(Definition.CreateIndex create) {
    if (create.columns().size() != 1) {
      throw SqlState.UNSUPPORTED.error(
          "An index is on one column, not on %s. Index the most selective of them",
          create.columns());
    }
    if (create.kind() != null && !STORAGE_ATTACHED.matcher(create.kind()).matches()) {
      notKept.add("USING '" + create.kind() + "'");
    }
    notKept.addAll(create.options().keySet());
    String table = create.table().name();
    String column = create.columns().get(0);
    String name = Objects.requireNonNullElse(create.name(), Index.defaultName(table, column));
    return new SchemaChange.CreateIndex(
        keyspaceOf(create.table()), name, table, column, create.ifNotExists());
  }

  private void applyOption(TableBuilder table, String option, Object value) {
    if (option.equals(DEFAULT_TTL)) {
      table.defaultTtl(TimeToLive.seconds(value));
    } else if (TUNING_OPTIONS.contains(option)) {
      notKept.add(option);
    } else {
      throw SqlState.INVALID_DEFINITION.error("Unknown table option '%s'", option);
    }
  }

  private DataType type(ColumnSyntax column, boolean isKey) {
    if (column.notNull() && !isKey) {
      notKept.add("NOT NULL on " + column.name());
    }
    DataType type = ColumnTypes.resolve(column.type());
    if (type instanceof ScalarType && !column.type().sizes().isEmpty()) {
      notKept.add("the size of " + column.name());
    }
    return type;
  }
}
