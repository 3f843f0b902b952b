package io.ringsql.adapter.analyze.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.builtin.BuiltInRead;
import io.ringsql.adapter.analyze.builtin.BuiltIns;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/** Shows each keyspace as a schema, whose stored tables become {@link TableRead}s in a plan. */
public final class CalciteCatalog {
  /** A schema that has every keyspace within it. */
  private static final String WITH_HIDDEN_COLUMNS = " with hidden columns";

  private CalciteCatalog() {}

  /** Returns the path at which a table shows its hidden columns too, as a write needs. */
  public static List<String> pathWithHiddenColumns(Table table) {
    return List.of(WITH_HIDDEN_COLUMNS, table.keyspace(), table.name());
  }

  /**
   * Returns the root schema.
   *
   * @param bound the sources of the view whose query is to be read. They show only the columns that
   *     it uses, so that one added later changes nothing
   */
  public static CalciteSchema of(Schema schema, ViewExpander views, List<SavedView.Source> bound) {
    CalciteSchema root = CalciteSchema.createRootSchema(false, false);
    CalciteSchema whole = root.add(WITH_HIDDEN_COLUMNS, new AbstractSchema());
    schema
        .keyspaces()
        .forEach(
            (name, keyspace) -> {
              root.add(name, new KeyspaceSchema(keyspace, table -> shown(table, bound), views));
              whole.add(name, new KeyspaceSchema(keyspace, Table::columns, views));
            });
    return root;
  }

  private static List<TableColumn> shown(Table table, List<SavedView.Source> bound) {
    for (SavedView.Source source : bound) {
      if (source.is(table.keyspace(), table.name()) && !source.columns().isEmpty()) {
        // A query can need the key without naming it, as PER PARTITION LIMIT does.
        return Stream.concat(
                source.columns().stream().map(table::column), table.declaredKey().stream())
            .distinct()
            .toList();
      }
    }
    return table.visibleColumns();
  }

  private static final class KeyspaceSchema extends AbstractSchema {
    private final Keyspace keyspace;
    private final Function<Table, List<TableColumn>> shown;
    private final ViewExpander views;

    KeyspaceSchema(
        Keyspace keyspace, Function<Table, List<TableColumn>> shown, ViewExpander views) {
      this.shown = shown;
      this.keyspace = keyspace;
      this.views = views;
    }

    @Override
    protected Map<String, org.apache.calcite.schema.Table> getTableMap() {
      return Maps.asMap(
          Sets.union(
              keyspace.tables().keySet(),
              Sets.union(keyspace.savedViews().keySet(), keyspace.summaries().keySet())),
          this::relation);
    }

    private org.apache.calcite.schema.Table relation(String name) {
      Summary summary = keyspace.summaries().get(name);
      Table table = summary == null ? keyspace.tables().get(name) : summary.table();
      if (table == null) {
        SavedView view = requireNonNull(keyspace.savedViews().get(name));
        return new CatalogView(
            view, shown.apply(view.asTable()).stream().map(TableColumn::id).toList(), views);
      }
      return new CatalogTable(
          table,
          shown.apply(table).stream().map(Selector::value).toList(),
          keyspace.indexesOf(name).stream().filter(index -> index.servesReads(table)).toList());
    }
  }

  private static final class CatalogTable extends AbstractTable implements TranslatableTable {
    private final Table table;
    private final List<Selector> fields;
    private final List<Index> indexes;

    CatalogTable(Table table, List<Selector> fields, List<Index> indexes) {
      this.fields = fields;
      this.table = table;
      this.indexes = indexes;
    }

    @Override
    public <C> @Nullable C unwrap(Class<C> wanted) {
      return wanted.isInstance(table) ? wanted.cast(table) : super.unwrap(wanted);
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return TableRead.rowType(types, table, fields);
    }

    @Override
    public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable self) {
      PlanningThread.checkpoint();
      RelOptCluster cluster = context.getCluster();
      return BuiltIns.find(table)
          .<RelNode>map(builtIn -> new BuiltInRead(cluster, builtIn, self.getRowType()))
          .orElseGet(() -> new TableRead(cluster, table, indexes).withSelectors(fields));
    }
  }
}
