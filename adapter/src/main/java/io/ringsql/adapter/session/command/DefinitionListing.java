package io.ringsql.adapter.session.command;

import io.ringsql.adapter.analyze.ddl.SchemaText;
import io.ringsql.adapter.analyze.ddl.SchemaText.Part;
import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.parse.statement.Description;
import io.ringsql.adapter.parse.statement.SchemaObject;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SHOW CREATE TABLE, and CQL's DESCRIBE with the columns that Cassandra gives it. */
public final class DefinitionListing {
  /** The label of the column that holds statements, one in each row. */
  public static final String STATEMENT = "create_statement";

  private DefinitionListing() {}

  public static Command ofTable(TableName name) {
    return SchemaListing.listing(
        TextResult.columns(STATEMENT),
        (schema, current) -> {
          Keyspace keyspace = schema.keyspace(name.keyspaceOr(current));
          Stream<Part> parts =
              schema
                  .findDefinition(keyspace.name(), name.name())
                  .map(new SchemaText(keyspace)::saved)
                  .orElseGet(() -> new SchemaText(keyspace).table(name.resolve(schema, current)));
          return parts.map(part -> List.of(part.statement()));
        });
  }

  public static Command of(Description description) {
    if (description instanceof Description.AllOf all) {
      return SchemaListing.listing(
          TextResult.columns("keyspace_name", "type", "name"),
          (schema, current) -> names(all.kind(), schema, current));
    }
    return SchemaListing.listing(
        TextResult.columns("keyspace_name", "type", "name", STATEMENT),
        (schema, current) ->
            parts(description, schema, current)
                .map(
                    part ->
                        List.of(
                            part.keyspace(), label(part.kind()), part.name(), part.statement())));
  }

  /** With no keyspace in use, the tables or types of all are listed. */
  private static Stream<List<String>> names(
      SchemaObject kind, Schema schema, @Nullable String current) {
    Stream<Keyspace> keyspaces =
        current == null || kind == SchemaObject.KEYSPACE
            ? schema.keyspaces().values().stream()
            : Stream.of(schema.keyspace(current));
    return keyspaces.flatMap(
        keyspace -> names(kind, keyspace).map(name -> List.of(keyspace.name(), label(kind), name)));
  }

  private static Stream<String> names(SchemaObject kind, Keyspace keyspace) {
    return switch (kind) {
      case TABLE ->
          keyspace.tables().values().stream().filter(each -> each.view() == null).map(Table::name);
      case TYPE -> keyspace.types().keySet().stream();
      default -> Stream.of(keyspace.name());
    };
  }

  private static Stream<Part> parts(
      Description description, Schema schema, @Nullable String current) {
    if (description instanceof Description.One one) {
      return one(one.kind(), schema.keyspace(one.name().keyspaceOr(current)), one.name().name());
    }
    if (description instanceof Description.WholeKeyspace whole) {
      String name = whole.name() != null ? whole.name() : current;
      if (name == null) {
        throw SqlState.NO_SUCH_KEYSPACE.error(
            "No keyspace is in use. Write DESCRIBE KEYSPACE name, or run USE first");
      }
      return new SchemaText(schema.keyspace(name)).all();
    }
    // A view may use any keyspace, so the views of all come last.
    return Stream.concat(
        schema.keyspaces().values().stream()
            .filter(keyspace -> !isStoresOwn(keyspace))
            .flatMap(keyspace -> new SchemaText(keyspace).all())
            .filter(part -> !isSaved(part, schema)),
        SavedView.sourcesFirst(schema.definitions().toList()).stream()
            .flatMap(view -> new SchemaText(schema.keyspace(view.keyspace())).saved(view)));
  }

  private static boolean isSaved(Part part, Schema schema) {
    return part.kind() == SchemaObject.VIEW
        || (part.kind() == SchemaObject.MATERIALIZED_VIEW
            && schema.findSummary(part.keyspace(), part.name()).isPresent());
  }

  private static boolean isStoresOwn(Keyspace keyspace) {
    return !keyspace.tables().isEmpty()
        && keyspace.tables().values().stream().allMatch(each -> each.kind() == Table.Kind.SYSTEM);
  }

  private static Stream<Part> one(SchemaObject kind, Keyspace keyspace, String name) {
    SchemaText text = new SchemaText(keyspace);
    Index index = keyspace.indexes().get(name);
    Table table = keyspace.tables().get(name);
    Summary summary = keyspace.summaries().get(name);
    if (kind == SchemaObject.TYPE) {
      return Stream.of(text.type(keyspace.type(name)));
    } else if (kind == SchemaObject.INDEX && index != null) {
      return Stream.of(text.index(index));
    } else if (kind == SchemaObject.MATERIALIZED_VIEW && table != null && table.view() != null) {
      return text.table(table);
    } else if (kind == SchemaObject.MATERIALIZED_VIEW && summary != null) {
      return text.saved(summary.definition());
    } else if (kind == SchemaObject.VIEW) {
      SavedView view = keyspace.savedViews().get(name);
      if (view == null) {
        throw SqlState.NO_SUCH_TABLE.error("View %s.%s does not exist", keyspace.name(), name);
      }
      return Stream.of(SchemaText.view(view));
    }
    throw SqlState.NO_SUCH_TABLE.error(
        "%s %s.%s does not exist",
        kind == SchemaObject.INDEX ? "Index" : "Materialized view", keyspace.name(), name);
  }

  private static String label(SchemaObject kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }
}
