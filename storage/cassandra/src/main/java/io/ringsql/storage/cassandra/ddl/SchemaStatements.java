package io.ringsql.storage.cassandra.ddl;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import io.ringsql.storage.cassandra.catalog.CassandraCatalog;
import io.ringsql.storage.cassandra.catalog.DeclaredOrder;
import io.ringsql.storage.cassandra.catalog.RulesNote;
import io.ringsql.storage.cassandra.cql.CatalogTable;
import io.ringsql.storage.cassandra.cql.DdlStatements;
import io.ringsql.storage.cassandra.cql.TableNames;
import io.ringsql.storage.cassandra.session.Feature;
import io.ringsql.storage.cassandra.write.MutationRun;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.SavedViewChange;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.SequenceChange;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.SummaryChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableChange;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.schema.TableOptions;
import io.ringsql.storage.schema.TypeChange;
import io.ringsql.storage.schema.ViewChange;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Turns a change into the CQL that makes it.
 *
 * @param before the newest schema
 * @param after what the change makes of that
 * @param newTableId the id to give a table or view that the change makes
 */
record SchemaStatements(
    CqlSession session,
    CassandraCatalog catalog,
    Schema before,
    Schema after,
    Optional<UUID> newTableId) {
  private static final String DEFAULT_TTL = "default_time_to_live";

  List<String> of(SchemaChange change) {
    if (change instanceof SchemaChange.CreateKeyspace create) {
      return List.of(DdlStatements.createKeyspace(create.name(), create.replication()));
    } else if (change instanceof SchemaChange.AlterKeyspace alter) {
      return List.of(DdlStatements.alterKeyspace(alter.name(), alter.replication()));
    } else if (change instanceof SchemaChange.DropKeyspace drop) {
      return List.of(DdlStatements.dropKeyspace(drop.name()));
    } else if (change instanceof SchemaChange.CreateTable create) {
      return List.of(create(create.definition()));
    } else if (change instanceof ViewChange.Create create) {
      return List.of(create(create.definition()));
    } else if (change instanceof ViewChange.Drop drop) {
      return List.of(DdlStatements.dropView(drop.keyspace(), drop.name()));
    } else if (change instanceof SchemaChange.DropTable drop) {
      alterable(drop.keyspace(), drop.table());
      return List.of(DdlStatements.dropTable(drop.keyspace(), drop.table()));
    } else if (change instanceof SchemaChange.Truncate truncate) {
      alterable(truncate.keyspace(), truncate.table());
      return List.of(DdlStatements.truncate(truncate.keyspace(), truncate.table()));
    } else if (change instanceof SchemaChange.AddColumns add) {
      return addColumns(alterable(add.keyspace(), add.table()));
    } else if (change instanceof SchemaChange.DropColumns drop) {
      return dropColumns(alterable(drop.keyspace(), drop.table()));
    } else if (change instanceof SchemaChange.SetOptions set) {
      return before.findSummary(set.keyspace(), set.table()).isPresent()
          ? List.of()
          : setOptions(alterable(set.keyspace(), set.table()), set);
    } else if (change instanceof SchemaChange.CommentOnColumn comment) {
      alterable(comment.keyspace(), comment.table());
      return List.of();
    } else if (change instanceof SchemaChange.CreateIndex create) {
      Index index = requireNonNull(after.keyspace(create.keyspace()).indexes().get(create.name()));
      return List.of(createIndex(alterable(create.keyspace(), create.table()), index));
    } else if (change instanceof SchemaChange.DropIndex drop) {
      return List.of(DdlStatements.dropIndex(drop.keyspace(), drop.name()));
    } else if (change instanceof TableChange ofTable) {
      return alter(alterable(ofTable.keyspace(), ofTable.table()), ofTable);
    } else if (change instanceof SummaryChange ofSummary) {
      return forSummary(ofSummary);
    } else if (change instanceof SequenceChange || change instanceof SavedViewChange) {
      return List.of();
    }
    TypeChange ofType = (TypeChange) change;
    if (!(ofType instanceof TypeChange.Drop)) {
      checkSupported(after.keyspace(ofType.keyspace()).type(ofType.name()));
    }
    return List.of(DdlStatements.changeType(ofType));
  }

  static boolean hasVector(DataType type) {
    return type instanceof SequenceType.VectorOf
        || type.parts().stream().anyMatch(SchemaStatements::hasVector);
  }

  /** A storage-attached index takes only short, plain names for its column, and no blob. */
  static boolean canAttachIndex(TableColumn column, Index.Target target) {
    DataType term = target.termType(column.type());
    return column.name().matches("\\w{1,48}")
        && term != ScalarType.BLOB
        && !(target == Index.Target.ENTRIES && term.parts().contains(ScalarType.BLOB));
  }

  /** The tables of generations that the change ends are dropped afterwards, by their names. */
  private List<String> forSummary(SummaryChange change) {
    if (change instanceof SummaryChange.Create create) {
      create.summary().shape().columns().forEach(column -> checkSupported(column.type()));
    } else if (change instanceof SummaryChange.Begin begin) {
      Summary summary = after.summary(begin.keyspace(), begin.name());
      Table generation =
          summary.tableOf(
              summary.state().withTokensAsIds().findBuilding(begin.token()).orElseThrow());
      Map<String, Object> options = new TreeMap<>();
      options.put(
          TableOptions.COMMENT, "Rows that RingSQL keeps for the summary " + summary.name());
      if (Feature.AUTO_SNAPSHOT_OPTION.isIn(session)) {
        // Otherwise each refresh would leave a snapshot of the old rows.
        options.put("allow_auto_snapshot", false);
      }
      return List.of(DdlStatements.createTable(generation, options));
    }
    return List.of();
  }

  private String create(Table table) {
    if (table.name().equals(CatalogTable.NAME) || TableNames.isOfGeneration(table.name())) {
      throw SqlState.INVALID_DEFINITION.error(
          "On Cassandra, RingSQL keeps the name %s for a table of its own", table.name());
    }
    table.columns().forEach(column -> checkSupported(column.type()));
    Map<String, Object> options = new TreeMap<>(table.options().values());
    options.remove(TableOptions.SCANNABLE);
    options.put(TableOptions.COMMENT, commentOf(table));
    newTableId.ifPresent(id -> options.put("id", id));
    if (table.view() != null) {
      return DdlStatements.createView(table, table.view(), options);
    }
    options.put(DEFAULT_TTL, table.defaultTtl());
    return DdlStatements.createTable(table, options);
  }

  private List<String> setOptions(Table table, SchemaChange.SetOptions set) {
    Map<String, Object> options = new TreeMap<>(set.options());
    options.remove(TableOptions.SCANNABLE);
    options.replace(TableOptions.COMMENT, commentOf(altered(table)));
    if (set.defaultTtl() != null && table.view() == null) {
      options.put(DEFAULT_TTL, set.defaultTtl());
    }
    return options.isEmpty() ? List.of() : List.of(DdlStatements.setOptions(table, options));
  }

  private List<String> alter(Table table, TableChange change) {
    if (change instanceof TableChange.Rename) {
      throw SqlState.UNSUPPORTED.error(
          "Cassandra cannot rename the table %s. Create the new table, copy the rows with INSERT ... SELECT, and drop the old one",
          table.qualifiedName());
    }
    return change instanceof TableChange.RenameColumn rename
        ? renameColumn(table, rename.column(), rename.newName())
        : updateNotes(table);
  }

  private List<String> renameColumn(Table table, String column, String newName) {
    if (!table.column(column).isKey()) {
      throw SqlState.UNSUPPORTED.error(
          "Cassandra can rename only the columns of a primary key, and '%s' of %s is not one. Add the new column, fill it with UPDATE, and drop the old one",
          column, table.qualifiedName());
    }
    for (Index index : before.keyspace(table.keyspace()).indexesOf(table.name())) {
      if (index.column().equals(column)) {
        throw SqlState.UNSUPPORTED.error(
            "Cassandra cannot rename column '%s' of %s while it has the index %s. Drop that first",
            column, table.qualifiedName(), index.name());
      }
    }
    String rename = DdlStatements.renameColumn(table, column, newName);
    return commentOf(altered(table)).equals(catalog.comment(table))
        ? List.of(rename)
        : List.of(
            setComment(
                table, DeclaredOrder.noteForRename(table, column, newName, withRulesNote(table))),
            rename);
  }

  /** The order is noted first, so that no client sees the new columns out of place. */
  private List<String> addColumns(Table table) {
    List<SchemaChange.NewColumn> added =
        lackedBy(table, altered(table)).stream()
            .map(
                column ->
                    new SchemaChange.NewColumn(column.name(), column.type(), column.isStatic()))
            .toList();
    added.forEach(column -> checkSupported(column.type()));
    List<String> statements = new ArrayList<>(updateNotes(table));
    for (Table view : before.keyspace(table.keyspace()).viewsOf(table.name())) {
      statements.addAll(updateNotes(view));
    }
    statements.add(DdlStatements.addColumns(table, added));
    return statements;
  }

  private List<String> dropColumns(Table table) {
    List<TableColumn> dropped = lackedBy(altered(table), table);
    for (TableColumn column : dropped) {
      if (column.type() instanceof StructType && column.type().isMultiCell()) {
        throw SqlState.UNSUPPORTED.error(
            "Cassandra cannot drop column '%s' of %s, since its user type is not frozen. Copy the other columns to a new table",
            column.name(), table.qualifiedName());
      }
    }
    String drop = DdlStatements.dropColumns(table, dropped);
    return Stream.concat(Stream.of(drop), updateNotes(table).stream()).toList();
  }

  private static List<TableColumn> lackedBy(Table table, Table other) {
    return other.columns().stream()
        .filter(each -> table.findColumn(each.name()).isEmpty())
        .toList();
  }

  private List<String> updateNotes(Table table) {
    String noted = commentOf(altered(table));
    return noted.equals(catalog.comment(table)) ? List.of() : List.of(setComment(table, noted));
  }

  private static String setComment(Table table, String comment) {
    return DdlStatements.setOptions(table, Map.of(TableOptions.COMMENT, comment));
  }

  private String commentOf(Table table) {
    return DeclaredOrder.note(table, withRulesNote(table));
  }

  /** A table keeps the note once it has it, since this client may be unable to read its rules. */
  private String withRulesNote(Table table) {
    String own = table.options().comment();
    if (RulesNote.isIn(own)) {
      throw SqlState.INVALID_DEFINITION.error(
          "On Cassandra, a comment cannot have a note that starts with '[ringsql rules'");
    }
    return (table.view() == null && table.hasRules()) || RulesNote.isIn(catalog.comment(table))
        ? RulesNote.addTo(own, table)
        : own;
  }

  private String createIndex(Table table, Index index) {
    if (!index.options().containsKey(Index.CLASS)) {
      Feature.STORAGE_ATTACHED_INDEXES.checkIn(session);
    }
    boolean legacy =
        index.options().isEmpty()
            ? !canAttachIndex(table.column(index.column()), index.target())
            : index.isLegacy() && index.options().size() == 1;
    return legacy
        ? DdlStatements.createLegacyIndex(
            table, index, Feature.STORAGE_ATTACHED_INDEXES.isIn(session))
        : DdlStatements.createIndex(table, index);
  }

  private void checkSupported(DataType type) {
    if (hasVector(type)) {
      Feature.VECTORS.checkIn(session);
    }
  }

  private Table alterable(String keyspace, String name) {
    Table table = before.tableOrSummary(keyspace, name);
    if (table.view() == null) {
      MutationRun.checkWritable(table);
    }
    return table;
  }

  private Table altered(Table table) {
    return after.table(table.keyspace(), table.name());
  }
}
