package io.ringsql.adapter.plan.read;

import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.plan.access.Access;
import io.ringsql.adapter.plan.access.Conjunct;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.security.Rights;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;

/** A query may show a masked column. But a mask must not decide which rows match, or be written. */
public final class MaskCheck {
  private MaskCheck() {}

  /** Judges a read, which {@code changesRows} if it is part of an UPDATE or DELETE. */
  public static void check(
      TableRead read, Access access, boolean changesRows, ReadContext context) {
    if (!changesRows && access.leftover().isEmpty()) {
      return;
    }
    Table table = read.table();
    List<RexNode> tested =
        changesRows ? read.conjuncts() : access.leftover().stream().map(Conjunct::source).toList();
    for (TableColumn column : context.store().maskedColumns(table, context.options().timeout())) {
      if (RelOptUtil.InputFinder.bits(tested, null).get(table.columns().indexOf(column))
          || (changesRows && read.selectors().contains(Selector.value(column)))) {
        throw refusal(table, column, context.rights());
      }
    }
  }

  public static RingSqlException refusal(Table table, TableColumn column, Rights reader) {
    return SqlState.NOT_PERMITTED.error(
        "%s of %s is masked for this role, and the statement depends on its values."
            + " That needs the UNMASK permission",
        reader.mayRead(table) ? "Column '" + column.name() + "'" : "A column",
        reader.nameOf(table));
  }
}
