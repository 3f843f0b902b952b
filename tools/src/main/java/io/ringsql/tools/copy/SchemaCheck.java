package io.ringsql.tools.copy;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Sets;
import io.ringsql.adapter.analyze.ddl.ColumnSequences;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.schema.ViewQuery;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import io.ringsql.tools.cells.SchemaCreator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds every reason why a keyspace's definitions cannot go to a target. It changes nothing.
 *
 * @param existing the target's keyspace of the same name, if it has one
 */
record SchemaCheck(Endpoint from, Endpoint to, Keyspace keyspace, @Nullable Keyspace existing) {

  /** Returns the problems that do not prevent checking the tables' rows. */
  List<String> ofKeyspace() throws IOException {
    List<String> found = new ArrayList<>(refusedDefinitions());
    if (to.isCassandra()) {
      found.addAll(CassandraLimits.problems(keyspace));
      found.addAll(to.store().unsupportedIn(keyspace));
    }
    for (SavedView view : keyspace.definitions().toList()) {
      checkSources(view, found);
    }
    if (existing != null) {
      compareSavedViews(existing, found);
      compareSummaries(existing, found);
      compareTypes(existing, found);
      compareViews(existing, found);
      compareSequences(existing, found);
      for (Index index : keyspace.indexes().values()) {
        Index other = existing.indexes().get(index.name());
        if (other != null
            && !(other.table().equals(index.table())
                && other.column().equals(index.column())
                && other.target() == index.target())) {
          found.add(
              "Index %s: the target has one of this name on %s (%s)"
                  .formatted(index.name(), other.table(), other.column()));
        }
      }
    }
    return found;
  }

  List<String> of(Table table) throws IOException {
    List<String> found = new ArrayList<>();
    if (table.kind() != Table.Kind.TABLE) {
      found.add("A system table cannot be copied");
    } else {
      table.columns().forEach(column -> checkColumn(column, found));
      for (TableName used : ColumnSequences.of(table)) {
        String owner = used.keyspaceOr(null);
        if (!owner.equals(keyspace.name())
            && to.schema()
                .sequences()
                .noneMatch(
                    each ->
                        each.keyspace().equals(owner)
                            && each.sequence().name().equals(used.name()))) {
          found.add("A default uses the sequence " + used.text() + ". Copy that keyspace first");
        }
      }
      for (TableColumn masked : from.store().maskedColumns(table, from.options().timeout())) {
        found.add("Column '" + masked.name() + "' is masked for this role. Grant it UNMASK");
      }
      Table other = existing == null ? null : existing.tables().get(table.name());
      if (other != null) {
        checkAlike(table, other, found);
      }
    }
    return found.stream().map(cause -> "Table " + table.name() + ": " + cause).toList();
  }

  /** Tries the definitions on an empty schema, for the rules that every store keeps. */
  private List<String> refusedDefinitions() {
    Schema schema =
        new SchemaChange.CreateKeyspace(keyspace.name(), keyspace.replication(), false)
            .applyTo(new Schema(0, Map.of()));
    List<String> found = new ArrayList<>();
    for (SchemaChange change : SchemaCreator.changes(keyspace)) {
      try {
        schema = change.applyTo(schema);
      } catch (RingSqlException e) {
        found.add(e.getMessage());
      }
    }
    return found;
  }

  private void compareTypes(Keyspace target, List<String> found) {
    keyspace
        .types()
        .forEach(
            (name, type) -> {
              StructType other = target.types().getOrDefault(name, type);
              if (!fields(other).equals(fields(type))) {
                found.add(
                    "Type %s: the target has one of this name with (%s) where the source has (%s)"
                        .formatted(name, fields(other), fields(type)));
              }
            });
  }

  /** A sequence may differ in its owner, since a copy of some tables can leave that behind. */
  private void compareSequences(Keyspace target, List<String> found) {
    for (String name : Sets.union(keyspace.sequences().keySet(), target.sequences().keySet())) {
      Sequence wanted = keyspace.sequences().get(name);
      Sequence there = target.sequences().get(name);
      boolean alike =
          wanted != null && there != null && wanted.withOwner(null).isLike(there.withOwner(null));
      if (!alike && keyspace.hasRelation(name) && target.hasRelation(name)) {
        found.add("Sequence " + name + ": the source and the target define this name differently");
      }
    }
  }

  private void checkSources(SavedView view, List<String> found) throws IOException {
    for (SavedView.Source source : view.sources()) {
      Optional<Table> there = to.schema().findRelation(source.keyspace(), source.name());
      if (!source.keyspace().equals(keyspace.name())
          && there
              .filter(
                  table ->
                      source.columns().stream()
                          .allMatch(column -> table.findColumn(column).isPresent()))
              .isEmpty()) {
        found.add(
            "View %s: it uses %s.%s. Copy that first"
                .formatted(view.name(), source.keyspace(), source.name()));
      }
    }
  }

  private void compareSavedViews(Keyspace target, List<String> found) {
    for (String name : Sets.union(keyspace.savedViews().keySet(), target.savedViews().keySet())) {
      if (keyspace.hasRelation(name)
          && target.hasRelation(name)
          && !Objects.equals(keyspace.savedViews().get(name), target.savedViews().get(name))) {
        found.add("View " + name + ": the source and the target define this name differently");
      }
    }
  }

  private void compareSummaries(Keyspace target, List<String> found) {
    for (String name : Sets.union(keyspace.summaries().keySet(), target.summaries().keySet())) {
      Summary wanted = keyspace.summaries().get(name);
      Summary there = target.summaries().get(name);
      boolean alike = wanted != null && there != null && wanted.isLike(there);
      if (!alike && keyspace.hasRelation(name) && target.hasRelation(name)) {
        found.add("Summary " + name + ": the source and the target define this name differently");
      }
    }
  }

  private void compareViews(Keyspace target, List<String> found) {
    for (Table view : keyspace.tables().values()) {
      Table other = target.tables().get(view.name());
      if (view.kind() == Table.Kind.VIEW && other != null) {
        List<String> differences = new ArrayList<>();
        checkAlike(view, other, differences);
        differences.forEach(cause -> found.add("View " + view.name() + ": " + cause));
      }
    }
  }

  private static String fields(StructType type) {
    return IntStream.range(0, type.parts().size())
        .mapToObj(i -> type.fieldNames().get(i) + " " + typeName(type.parts().get(i)))
        .collect(joining(", "));
  }

  private static void checkColumn(TableColumn column, List<String> found) {
    if (isCustom(column.type())) {
      found.add(
          "Column '%s' has the type %s, which only Cassandra's own tools can copy"
              .formatted(column.name(), column.type().cqlName()));
    }
  }

  /** Says whether a type is, or holds, a Java class of Cassandra's server. */
  private static boolean isCustom(DataType type) {
    return type instanceof ForeignType
        ? !type.equals(ForeignType.COUNTER) && !type.equals(ForeignType.DURATION)
        : type.parts().stream().anyMatch(SchemaCheck::isCustom);
  }

  /** The order of the columns may differ, as it does in a table that was made in CQL. */
  private static void checkAlike(Table table, Table other, List<String> found) {
    Set<String> wanted = traits(table);
    Set<String> there = traits(other);
    if (!wanted.equals(there)) {
      found.add(
          "The target has a table of this name and another shape, with %s where the source has %s"
              .formatted(without(there, wanted), without(wanted, there)));
    }
  }

  private static Set<String> traits(Table table) {
    Set<String> traits = new LinkedHashSet<>();
    for (TableColumn column : table.columns()) {
      DataType type = column.type();
      boolean frozen =
          !type.isMultiCell()
              && !type.parts().isEmpty()
              && !(type instanceof SequenceType.VectorOf);
      traits.add(
          column.name()
              + (frozen ? " frozen " : " ")
              + typeName(type)
              + (column.role() == TableColumn.Role.STATIC ? " static" : "")
              + rules(column));
    }
    traits.add("partition key " + names(table.partitionKey()));
    traits.add("clustering " + names(table.clustering()));
    traits.add("default TTL " + table.defaultTtl());
    ViewQuery view = table.view();
    if (view != null) {
      traits.add("the rows of " + view.base() + " where " + normalized(view.condition()));
    }
    return traits;
  }

  /** The copied rows pass no check, so both tables must have the same. Their names may differ. */
  private static String rules(TableColumn column) {
    ColumnRules rules = column.rules();
    ColumnRules.TypeSize size = rules.size();
    ColumnRules.Identity identity = rules.identity();
    return (size == null
            ? ""
            : size.jsonType() != null
                ? " as " + size.jsonType()
                : "("
                    + size.size()
                    + (size.scale() == 0 ? "" : ", " + size.scale())
                    + (size.fixed() ? ") fixed" : ")"))
        + (rules.notNull() ? " not null" : "")
        + (rules.defaultValue() == null ? "" : " default " + rules.defaultValue())
        + (identity == null
            ? ""
            : (identity.always() ? " always" : "") + " from " + identity.sequence())
        + rules.checks().stream()
            .map(check -> " check (" + check.condition(column.name()) + ")")
            .sorted()
            .collect(joining())
        + (column.isHidden() ? " hidden" : "");
  }

  /** Cassandra keeps a view's condition in a spelling of its own. */
  private static String normalized(String condition) {
    return condition.replace("\"", "").replaceAll("\\s++", " ").toLowerCase(Locale.ROOT);
  }

  /** Leaves out what is frozen, as Cassandra freezes every nested collection. */
  private static String typeName(DataType type) {
    String parts = type.parts().stream().map(SchemaCheck::typeName).collect(joining(", "));
    if (type instanceof SequenceType.VectorOf vector) {
      return "vector<" + parts + ", " + vector.dimension() + ">";
    } else if (type instanceof SequenceType) {
      return (type instanceof SequenceType.SetOf ? "set<" : "list<") + parts + ">";
    }
    if (type instanceof StructType struct) {
      return Objects.requireNonNullElse(struct.name(), "tuple<" + parts + ">");
    }
    return type instanceof MapType ? "map<" + parts + ">" : type.cqlName();
  }

  private static String names(List<TableColumn> key) {
    return key.stream()
        .map(column -> column.name() + (column.descending() ? " DESC" : ""))
        .collect(joining(", ", "(", ")"));
  }

  private static String without(Set<String> traits, Set<String> others) {
    Set<String> rest = Sets.difference(traits, others);
    return rest.isEmpty() ? "nothing" : String.join(", ", rest);
  }
}
