package io.ringsql.adapter.session.command;

import io.ringsql.adapter.analyze.Analysis;
import io.ringsql.adapter.analyze.ddl.TypeSizes;
import io.ringsql.adapter.parse.statement.Definition;
import io.ringsql.adapter.parse.statement.SavedQuery;
import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.adapter.type.CatalogType;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange.NewColumn;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableBuilder;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The columns that a view or a new table gets from its query. */
record QueryColumns(
    SavedQuery statement, Analysis analysis, List<ResultColumn> results, Schema schema) {
  /** A view can show a value that no column holds. The metadata then has the nearest type. */
  List<NewColumn> ofView() {
    return columns(
        (name, type) ->
            switch (Domain.of(type)) {
              case INTERVAL -> ForeignType.DURATION;
              case LIST -> new SequenceType.ListOf(ScalarType.TEXT, true);
              default -> ScalarType.TEXT;
            });
  }

  /** Returns a table for the query's rows, which has a hidden key if none is given. */
  Table asTable(Keyspace owner, String name, Definition.@Nullable PrimaryKey key) {
    TableBuilder table = Table.builder(owner.name(), name);
    for (NewColumn column : columns(QueryColumns::refuse)) {
      if (!owner.resolve(column.type()).equals(column.type())) {
        throw SqlState.TYPE_MISMATCH.error(
            "The type of column '%s' has other fields in keyspace %s", column.name(), owner.name());
      }
      table.column(column.name(), column.type()).rules(column.name(), column.rules());
    }
    if (key == null) {
      table.hiddenKey();
    } else {
      table.partitionKey(key.partitionKey().toArray(String[]::new));
      table.clustering(key.clustering().toArray(String[]::new));
    }
    Table built = table.build();
    built.primaryKey().forEach(column -> TypeSizes.refuseJson(column, "in a key"));
    return built;
  }

  private static DataType refuse(String name, RelDataType type) {
    throw SqlState.UNSUPPORTED.error(
        "Column '%s' would have the type %s, which a table cannot hold. Cast it to another",
        name, RingTypeFactory.nameOf(type));
  }

  private List<NewColumn> columns(BiFunction<String, RelDataType, DataType> otherwise) {
    List<String> given = statement.columns();
    if (results.isEmpty()) {
      throw SqlState.UNSUPPORTED.error("The query must have a column");
    } else if (given.size() > results.size()) {
      throw SqlState.SYNTAX_ERROR.error(
          "The statement names %d columns, but its query has only %d",
          given.size(), results.size());
    }
    Map<String, NewColumn> columns = new LinkedHashMap<>();
    for (ResultColumn result : results) {
      int place = columns.size();
      String name = place < given.size() ? given.get(place) : result.label();
      RelDataType type = analysis.rowType().getFieldList().get(place).getType();
      TableColumn shown = shownBy(result);
      DataType stored = shown == null ? computed(type) : shown.type();
      NewColumn column =
          new NewColumn(
              name,
              stored == null ? otherwise.apply(name, type) : CatalogType.storable(stored),
              false,
              ColumnRules.NONE.withSize(shown == null ? jsonType(type) : shown.rules().size()));
      if (columns.put(name, column) != null) {
        throw SqlState.DUPLICATE_COLUMN.error(
            "The query has two columns called '%s'. Give one another name with AS", name);
      }
    }
    return List.copyOf(columns.values());
  }

  /** Returns the column that a result shows unchanged, if any. A counter's value is a number. */
  private @Nullable TableColumn shownBy(ResultColumn result) {
    ResultColumn.Origin origin = result.origin();
    if (origin == null) {
      return null;
    }
    TableColumn column = schema.relation(origin.keyspace(), origin.table()).column(origin.column());
    return !column.isCounter() && ValueType.of(column.type()).equals(result.type()) ? column : null;
  }

  /** A summary must give back what its query gave, so it takes no type in place of another. */
  private @Nullable DataType computed(RelDataType type) {
    DataType stored =
        switch (Domain.of(type)) {
          case NULL -> ScalarType.TEXT;
          case TIMESTAMP -> statement instanceof SavedQuery.AsSummary ? null : ScalarType.TIMESTAMP;
          default -> RingTypeFactory.dataType(type);
        };
    if (stored == null || hasUserType(stored)) {
      return null;
    }
    return statement instanceof SavedQuery.AsSummary ? frozen(stored) : stored;
  }

  /** Only a frozen collection keeps an empty value apart from NULL. */
  private static DataType frozen(DataType type) {
    if (type instanceof SequenceType.ListOf list) {
      return new SequenceType.ListOf(list.element(), true);
    } else if (type instanceof SequenceType.SetOf set) {
      return new SequenceType.SetOf(set.element(), true);
    }
    return type instanceof MapType
        ? new MapType(type.parts().get(0), type.parts().get(1), true)
        : type;
  }

  private static ColumnRules.@Nullable TypeSize jsonType(RelDataType type) {
    return switch (Domain.of(type)) {
      case JSON -> ColumnRules.TypeSize.JSON;
      case JSONB -> ColumnRules.TypeSize.JSONB;
      default -> null;
    };
  }

  private static boolean hasUserType(DataType type) {
    return (type instanceof StructType struct && struct.name() != null)
        || type.parts().stream().anyMatch(QueryColumns::hasUserType);
  }
}
