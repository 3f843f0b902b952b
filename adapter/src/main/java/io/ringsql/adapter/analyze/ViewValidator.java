package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.validate.IdentifierNamespace;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** Validates the query of a new view, and records the tables and columns that it refers to. */
final class ViewValidator extends RingValidator {
  private final QueryReferences references;

  ViewValidator(
      SqlValidatorCatalogReader catalog,
      RingRexBuilder rexBuilder,
      Parameters parameters,
      QueryReferences references) {
    super(catalog, rexBuilder, parameters);
    this.references = references;
  }

  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
    RelDataType type = super.deriveType(scope, node);
    if (node instanceof SqlIdentifier name) {
      references.noteColumn(name, scope);
    }
    return type;
  }

  @Override
  public void validateIdentifier(SqlIdentifier name, SqlValidatorScope scope) {
    references.noteColumn(name, scope);
    super.validateIdentifier(name, scope);
  }

  @Override
  protected void validateFrom(SqlNode from, RelDataType targetRowType, SqlValidatorScope scope) {
    super.validateFrom(from, targetRowType, scope);
    if (getNamespace(from) instanceof IdentifierNamespace table) {
      references.noteTable(table);
    }
    if (from instanceof SqlCall alias
        && alias.getKind() == SqlKind.AS
        && alias.operandCount() > 2) {
      // An alias names columns by their places, so it depends on all of them.
      SqlValidatorNamespace renamed = requireNonNull(getNamespace(alias.operand(0)));
      references.noteColumns(renamed, renamed.getRowType().getFieldNames());
    }
  }

  @Override
  protected void validateSelect(SqlSelect select, RelDataType targetRowType) {
    List<SqlNode> written = List.copyOf(select.getSelectList());
    super.validateSelect(select, targetRowType);
    references.noteStar(written, select.getSelectList());
  }

  @Override
  protected void validateJoin(SqlJoin join, SqlValidatorScope scope) {
    super.validateJoin(join, scope);
    List<String> merged = Objects.requireNonNullElse(usingNames(join), List.of());
    MergedColumns.tables(join)
        .forEach(table -> references.noteColumns(getNamespace(table), merged));
  }
}
