package io.ringsql.adapter.analyze;

import io.ringsql.adapter.analyze.algebra.Terms;
import io.ringsql.adapter.analyze.algebra.ViewBarrier;
import io.ringsql.adapter.analyze.catalog.CalciteCatalog;
import io.ringsql.adapter.analyze.catalog.ViewExpander;
import io.ringsql.adapter.parse.StatementParser;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.security.Rights;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/** Analyzes the queries of the saved views that one statement uses. */
public final class ViewExpansion implements ViewExpander {
  private final RingTypeFactory types;
  private final Schema schema;
  private final Rights rights;
  private final Runnable onHiddenQuery;
  private final Map<SavedView, RelDataType> rowTypes = new HashMap<>();

  /** Each use of a view is expanded anew, so a chain of views can double at each step. */
  private long fields;

  private ViewExpansion(
      RingTypeFactory types, Schema schema, Rights rights, Runnable onHiddenQuery) {
    this.onHiddenQuery = onHiddenQuery;
    this.types = types;
    this.rights = rights;
    this.schema = schema;
  }

  /**
   * Returns the catalog for one statement.
   *
   * @param visible what the statement may name
   * @param whole what its views may name
   * @param onHiddenQuery is run for each view whose query the user may not see
   */
  public static CalciteSchema catalogOf(
      Schema visible, Schema whole, Rights rights, RingTypeFactory types, Runnable onHiddenQuery) {
    return CalciteCatalog.of(
        visible, new ViewExpansion(types, whole, rights, onHiddenQuery), List.of());
  }

  @Override
  public RelDataType rowType(SavedView view) {
    RelDataType known = rowTypes.get(view);
    if (known == null) {
      // Only the type is kept, so this tree does not count toward the plan's size.
      long before = fields;
      RelNode rows = expand(view, Analyzer.cluster(new RingRexBuilder(types)));
      fields = before;
      known =
          types.createStructType(
              RelOptUtil.getFieldTypeList(rows.getRowType()),
              view.columns().stream().map(SchemaChange.NewColumn::name).toList());
      rowTypes.put(view, known);
    }
    return known;
  }

  @Override
  public RelNode expand(SavedView view, RelOptCluster cluster) {
    boolean hidesSources = !rights.mayReadSources(view);
    RelNode rows;
    try {
      rows =
          new Analyzer(types, CalciteCatalog.of(schema, this, view.sources()), List.of())
              .analyzeIn(cluster, StatementParser.parseQuery(view.query()))
              .root()
              .project();
    } catch (RingSqlException e) {
      if (e.state() == SqlState.TOO_COMPLEX) {
        throw e;
      }
      String reason = hidesSources ? "its query fails" : e.getMessage();
      throw e.state().error(e, "In view %s: %s", view.qualifiedName(), reason);
    }
    fields += rows.getRowType().getFieldCount();
    Terms.check(fields);
    if (!hidesSources) {
      return rows;
    }
    onHiddenQuery.run();
    return ViewBarrier.over(rows);
  }
}
