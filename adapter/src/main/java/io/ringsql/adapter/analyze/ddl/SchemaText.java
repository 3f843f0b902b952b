package io.ringsql.adapter.analyze.ddl;

import static io.ringsql.adapter.parse.ReservedWords.quoteIfNeeded;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.ringsql.adapter.parse.ReservedWords;
import io.ringsql.adapter.parse.statement.SchemaObject;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.KeyNames;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.QualifiedSequence;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.schema.TableOptions;
import io.ringsql.storage.schema.ViewQuery;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the statements that make a keyspace or its parts again, on any store. */
public record SchemaText(Keyspace keyspace) {
  private static final String LINE = "\n    ";

  /** One statement, with its semicolon, and what it is about. */
  public record Part(String keyspace, SchemaObject kind, String name, String statement) {}

  /** Each statement comes after those that it depends on. */
  public Stream<Part> all() {
    return Stream.of(
            Stream.of(itself()),
            keyspace.types().values().stream()
                .sorted(Comparator.comparingInt(SchemaText::depth))
                .map(this::type),
            keyspace.sequences().values().stream()
                .filter(each -> !isIdentity(each))
                .map(this::sequence),
            keyspace.tables().values().stream()
                .sorted(Comparator.comparing(table -> table.view() != null))
                .flatMap(this::table),
            SavedView.sourcesFirst(keyspace.definitions().toList()).stream().flatMap(this::saved))
        .flatMap(parts -> parts);
  }

  private static int depth(DataType type) {
    return 1 + type.parts().stream().mapToInt(SchemaText::depth).max().orElse(0);
  }

  private Part itself() {
    Map<String, Object> options = new TreeMap<>();
    if (keyspace.replication() instanceof Replication.PerDatacenter each) {
      options.putAll(each.factors());
      options.put("class", "NetworkTopologyStrategy");
    } else {
      options.put("replication_factor", keyspace.replication().factor());
      options.put("class", "SimpleStrategy");
    }
    String name = keyspace.name();
    // A new store has this keyspace already.
    String unlessThere = name.equals(Schema.DEFAULT_KEYSPACE) ? "IF NOT EXISTS " : "";
    return part(
        SchemaObject.KEYSPACE,
        name,
        "CREATE KEYSPACE "
            + unlessThere
            + quoteIfNeeded(name)
            + " WITH replication = "
            + map(options));
  }

  public Part type(StructType type) {
    String name = requireNonNull(type.name());
    Stream<String> fields =
        IntStream.range(0, type.parts().size())
            .mapToObj(i -> typed(type.fieldNames().get(i), type.parts().get(i)));
    return part(SchemaObject.TYPE, name, "CREATE TYPE " + qualified(name) + block(fields));
  }

  /** Returns a table or a view, then its columns' comments, then its indexes. */
  public Stream<Part> table(Table table) {
    String name = qualified(table.name());
    SchemaObject kind = table.view() == null ? SchemaObject.TABLE : SchemaObject.MATERIALIZED_VIEW;
    List<Part> parts = new ArrayList<>();
    String start =
        table.view() == null
            ? "CREATE TABLE " + name + columns(table)
            : "CREATE MATERIALIZED VIEW " + name + " AS" + LINE + query(table) + LINE + key(table);
    parts.add(part(kind, table.name(), start + options(table)));
    columnComments(kind, table).forEach(parts::add);
    keyspace.indexesOf(table.name()).forEach(index -> parts.add(index(index)));
    for (Sequence owned : keyspace.sequencesOf(table.name())) {
      if (!isIdentity(owned)) {
        String column = quoteIfNeeded(requireNonNull(owned.owner()).column());
        parts.add(
            part(
                SchemaObject.SEQUENCE,
                owned.name(),
                "ALTER SEQUENCE %s OWNED BY %s.%s"
                    .formatted(qualified(owned.name()), name, column)));
      }
    }
    return parts.stream();
  }

  private Stream<Part> columnComments(SchemaObject kind, Table table) {
    return table.options().columnComments().entrySet().stream()
        .map(
            each ->
                part(
                    kind,
                    table.name(),
                    "COMMENT ON COLUMN %s.%s IS %s"
                        .formatted(
                            qualified(table.name()),
                            quoteIfNeeded(each.getKey()),
                            literal(each.getValue()))));
  }

  /** Returns the saved view or the summary that has this definition. */
  public Stream<Part> saved(SavedView definition) {
    Summary summary = keyspace.summaries().get(definition.name());
    if (summary == null) {
      return Stream.of(view(definition));
    }
    Table shape = summary.shape();
    String name = qualified(summary.name());
    List<String> statements = new ArrayList<>();
    statements.add(
        "CREATE MATERIALIZED VIEW %s (%s)%s%s%s%s/* in time zone %s */ AS%s%s%s%s"
            .formatted(
                name,
                names(shape.visibleColumns()),
                shape.hasHiddenKey() ? "" : LINE + key(shape),
                period("REFRESH EVERY", summary.refreshEvery()),
                period("GRACE PERIOD", summary.gracePeriod()),
                LINE,
                summary.zone().getId(),
                summary.mayScan() ? " /*+ FULL_SCAN */" : "",
                LINE,
                definition.query(),
                summary.isFilled() ? "" : LINE + "WITH NO DATA"));
    shape
        .options()
        .values()
        .forEach(
            (option, value) -> {
              if (!shape.hasHiddenKey() || !option.equals(TableOptions.SCANNABLE)) {
                statements.add(
                    "ALTER MATERIALIZED VIEW %s WITH %s = %s"
                        .formatted(name, option, value(option, value)));
              }
            });
    SchemaObject kind = SchemaObject.MATERIALIZED_VIEW;
    return Stream.concat(
        statements.stream().map(statement -> part(kind, summary.name(), statement)),
        columnComments(kind, shape));
  }

  private static String period(String clause, @Nullable Duration length) {
    return length == null
        ? ""
        : LINE + clause + " INTERVAL '" + Interval.of(length).withHoursAsDays() + "'";
  }

  public static Part view(SavedView view) {
    return new Part(
        view.keyspace(),
        SchemaObject.VIEW,
        view.name(),
        "CREATE VIEW %s.%s (%s) AS%s%s;"
            .formatted(
                quoteIfNeeded(view.keyspace()),
                quoteIfNeeded(view.name()),
                names(view.asTable().columns()),
                LINE,
                view.query()));
  }

  private Part sequence(Sequence sequence) {
    String start =
        "CREATE SEQUENCE " + qualified(sequence.name()) + " AS " + sequence.type().cqlName();
    return part(SchemaObject.SEQUENCE, sequence.name(), start + " " + numbering(sequence));
  }

  private boolean isIdentity(Sequence sequence) {
    return new QualifiedSequence(keyspace.name(), sequence)
        .isIdentityIn(new Schema(0, Map.of(keyspace.name(), keyspace)));
  }

  /** Returns a column's identity clause with a blank before it, or nothing. */
  public String identity(TableColumn column) {
    ColumnRules.Identity identity = column.rules().identity();
    return identity == null
        ? ""
        : " GENERATED %s AS IDENTITY (SEQUENCE NAME %s %s)"
            .formatted(
                identity.always() ? "ALWAYS" : "BY DEFAULT",
                quoteIfNeeded(identity.sequence()),
                numbering(keyspace.sequence(identity.sequence())));
  }

  private static String numbering(Sequence of) {
    return "START WITH "
        + of.start()
        + " INCREMENT BY "
        + of.increment()
        + " MINVALUE "
        + of.min()
        + " MAXVALUE "
        + of.max()
        + (of.cache() == 1 ? "" : " CACHE " + of.cache())
        + (of.cycle() ? " CYCLE" : "");
  }

  /** Returns the SELECT of a materialized view. */
  public String query(Table view) {
    ViewQuery query = requireNonNull(view.view());
    return "SELECT %s FROM %s WHERE %s"
        .formatted(
            query.allColumns() ? "*" : names(view.columns()),
            qualified(query.base()),
            query.condition());
  }

  public Part index(Index index) {
    Map<String, String> options = new TreeMap<>(index.options());
    String kind = options.remove(Index.CLASS);
    return part(
        SchemaObject.INDEX,
        index.name(),
        "CREATE %sINDEX %s ON %s (%s) USING %s%s"
            .formatted(
                kind == null || index.isLegacy() ? "" : "CUSTOM ",
                quoteIfNeeded(index.name()),
                qualified(index.table()),
                target(index),
                literal(kind == null ? "sai" : kind),
                options.isEmpty() ? "" : " WITH OPTIONS = " + map(options)));
  }

  private String target(Index index) {
    String column = quoteIfNeeded(index.column());
    DataType type =
        requireNonNull(keyspace.tables().get(index.table())).column(index.column()).type();
    boolean isCollection =
        type instanceof MapType
            || type instanceof SequenceType.ListOf
            || type instanceof SequenceType.SetOf;
    if (!isCollection) {
      return column;
    }
    return (index.target() == Index.Target.ELEMENTS ? "VALUES" : index.target())
        + "("
        + column
        + ")";
  }

  private String columns(Table table) {
    KeyNames names = table.options().keyNames();
    List<String> lines = new ArrayList<>();
    for (TableColumn column : table.columns()) {
      if (!column.isHidden()) {
        lines.add(
            quoteIfNeeded(column.name())
                + " "
                + TypeSizes.declaredType(column)
                + (column.isStatic() ? " STATIC" : "")
                + identity(column)
                + rules(column));
      }
    }
    if (!table.declaredKey().isEmpty()) {
      lines.add(named(names.primary()) + key(table));
    }
    names
        .unique()
        .forEach(
            (name, columns) ->
                lines.add(
                    named(name)
                        + columns.stream()
                            .map(ReservedWords::quoteIfNeeded)
                            .collect(joining(", ", "UNIQUE (", ")"))));
    return block(lines.stream());
  }

  /** Returns what follows a column's type in its definition, with a blank before each clause. */
  public static String rules(TableColumn column) {
    ColumnRules rules = column.rules();
    StringBuilder text = new StringBuilder();
    text.append(rules.defaultValue() == null ? "" : " DEFAULT " + rules.defaultValue());
    text.append(rules.notNull() ? " NOT NULL" : "");
    for (ColumnRules.Check check : rules.checks()) {
      text.append(
          " %sCHECK (%s)"
              .formatted(named(check.name()), check.condition(quoteIfNeeded(column.name()))));
    }
    return text
        + switch (rules.phase()) {
          case READY -> "";
          case VALIDATING -> " /* older rows are not yet checked */";
          case FILLING -> " /* hidden until older rows have a value */";
        };
  }

  private static String named(@Nullable String constraint) {
    return constraint == null ? "" : "CONSTRAINT " + quoteIfNeeded(constraint) + " ";
  }

  private static String key(Table table) {
    String clustering = table.clustering().isEmpty() ? "" : ", " + names(table.clustering());
    return "PRIMARY KEY ((" + names(table.partitionKey()) + ")" + clustering + ")";
  }

  private static String options(Table table) {
    StringJoiner options = new StringJoiner(LINE + "AND ", " WITH ", "").setEmptyValue("");
    if (!table.clustering().isEmpty() && !table.hasHiddenKey()) {
      options.add(
          table.clustering().stream()
              .map(each -> quoteIfNeeded(each.name()) + (each.descending() ? " DESC" : " ASC"))
              .collect(joining(", ", "CLUSTERING ORDER BY (", ")")));
    }
    Map<String, Object> values = new TreeMap<>(table.options().values());
    if (table.defaultTtl() != 0 && table.view() == null) {
      values.put(TuningOptions.DEFAULT_TTL, table.defaultTtl());
    }
    values.forEach((option, value) -> options.add(option + " = " + value(option, value)));
    return options.toString();
  }

  private static String value(String option, Object value) {
    if (value instanceof Map<?, ?> entries) {
      return map(entries);
    }
    return value instanceof String text && !TuningOptions.isBare(option, text)
        ? literal(text)
        : value.toString();
  }

  private static String map(Map<?, ?> entries) {
    return entries.entrySet().stream()
        .map(entry -> literal(entry.getKey()) + ": " + literal(entry.getValue()))
        .sorted()
        .collect(joining(", ", "{", "}"));
  }

  private static String block(Stream<String> lines) {
    return lines.collect(joining("," + LINE, " (" + LINE, "\n)"));
  }

  private static String typed(String name, DataType type) {
    return quoteIfNeeded(name) + " " + type.cqlName();
  }

  private static String names(List<TableColumn> columns) {
    return columns.stream().map(column -> quoteIfNeeded(column.name())).collect(joining(", "));
  }

  private static String literal(Object text) {
    return ValueText.literal(text.toString(), ZoneOffset.UTC);
  }

  private String qualified(String name) {
    return quoteIfNeeded(keyspace.name()) + "." + quoteIfNeeded(name);
  }

  private Part part(SchemaObject kind, String name, String statement) {
    return new Part(keyspace.name(), kind, name, statement + ";");
  }
}
