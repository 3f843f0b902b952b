package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.parse.syntax.RankSyntax;
import io.ringsql.adapter.parse.syntax.RingConformance;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.adapter.type.value.Numbers;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.Resources;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorException;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql.validate.SqlWithItemTableRef;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, left to resolve names and scopes while RingSQL decides scalar types. */
sealed class RingValidator extends SqlValidatorImpl permits ViewValidator {
  private static final Set<SqlKind> QUANTIFIED =
      EnumSet.of(SqlKind.IN, SqlKind.NOT_IN, SqlKind.SOME, SqlKind.ALL);
  private static final Set<SqlKind> ORDER_MODIFIERS =
      EnumSet.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  private static final SqlValidator.Config CONFIG =
      SqlValidator.Config.DEFAULT
          .withConformance(RingConformance.INSTANCE)
          .withIdentifierExpansion(true)
          .withTypeCoercionFactory(NoCoercion::new);

  private final RingRexBuilder rexBuilder;
  private final Parameters parameters;
  private final ConstructTypes constructs;

  /** Whether each select list has an aggregate. */
  private final IdentityHashMap<List<SqlNode>, Boolean> aggregating = new IdentityHashMap<>();

  /** What the latest error is about. */
  private @Nullable SqlNode faulty;

  RingValidator(
      SqlValidatorCatalogReader catalog, RingRexBuilder rexBuilder, Parameters parameters) {
    super(CalciteFunctions.INSTANCE, catalog, rexBuilder.types(), CONFIG);
    this.rexBuilder = rexBuilder;
    this.parameters = parameters;
    this.constructs = new ConstructTypes(this, rexBuilder, parameters);
  }

  /** Says whether a node compares a value with the rows of a subquery. */
  static boolean isQuantified(SqlNode node) {
    return node.isA(QUANTIFIED);
  }

  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
    PlanningThread.checkpoint();
    if (node instanceof SqlDynamicParam parameter) {
      RelDataType type = parameters.settle(parameter.getIndex());
      setValidatedNodeType(node, type);
      return type;
    } else if (isQuantified(node)) {
      return deriveQuantifiedType(scope, (SqlCall) node);
    }
    return super.deriveType(scope, node);
  }

  /** Calcite asks this for each item of a select list, and searches the whole list each time. */
  @Override
  public boolean isAggregate(SqlSelect select) {
    if (select.getGroup() != null || select.getHaving() != null) {
      return true;
    }
    SelectScope scope = getRawSelectScope(select);
    List<SqlNode> expanded = scope == null ? null : scope.getExpandedSelectList();
    return aggregating.computeIfAbsent(
        expanded == null ? select.getSelectList() : expanded, items -> super.isAggregate(select));
  }

  ConstructTypes constructs() {
    return constructs;
  }

  @Override
  protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {
    PlanningThread.checkpoint();
    if (node instanceof SqlDynamicParam parameter) {
      parameters.suggest(parameter.getIndex(), inferred);
      deriveType(scope, node);
    } else if (node instanceof SqlCall call
        && (call.getOperator() instanceof Construct || isQuantified(call))) {
      for (SqlNode operand : call.getOperandList()) {
        if (!constructs.hasUnknownParameter(operand)) {
          inferUnknownTypes(unknownType, scope, operand);
        }
      }
      if (call.getOperandList().stream().anyMatch(constructs::hasUnknownParameter)) {
        deriveType(scope, call);
      }
    } else {
      super.inferUnknownTypes(inferred, scope, node);
    }
  }

  /** Under UNNEST, operands are validated first, which would make text of an untyped parameter. */
  @Override
  public void validateCall(SqlCall call, SqlValidatorScope scope) {
    if (call.getOperator() instanceof Construct
        && call.getOperandList().stream().anyMatch(constructs::hasUnknownParameter)) {
      deriveType(scope, call);
    }
    super.validateCall(call, scope);
  }

  /** Only a name alone in ORDER BY means a result column. In an expression, a real column wins. */
  @Override
  protected void validateOrderList(SqlSelect select) {
    PartitionLimitClause.addKeys(this, select);
    SqlNodeList items = select.getOrderList();
    if (items != null) {
      items.replaceAll(
          item ->
              isBareName(item)
                  ? byPositionIfRepeated(item, select)
                  : qualifyColumns(item, getWhereScope(select)));
    }
    // Calcite would not find a window or a filtered aggregate among the DISTINCT columns.
    boolean sortsDistinctColumns =
        items != null
            && select.isDistinct()
            && items.stream()
                .allMatch(
                    item -> RankSyntax.isMark(item) || isSelected(withoutDirection(item), select));
    if (!sortsDistinctColumns) {
      super.validateOrderList(select);
    }
  }

  @Override
  protected void validateSelect(SqlSelect select, RelDataType targetRowType) {

    try {
      super.validateSelect(select, targetRowType);
    } catch (CalciteContextException e) {
      throw withSuggestion(e, select);
    }
    if (select.isDistinct()) {
      JsonMatching.refuseJson(getValidatedNodeType(select));
    }
    if (select.getFrom() instanceof SqlJoin join) {
      new MergedColumns(this, join).spellOutConditions();
    }
    OuterAggregates.refuse(select);
  }

  /** Calcite drops the frame of a window that builds on a named one. */
  @Override
  public SqlWindow resolveWindow(SqlNode windowOrName, SqlValidatorScope scope) {
    SqlWindow written =
        windowOrName instanceof SqlIdentifier name
            ? getWindowByName(name, scope)
            : (SqlWindow) windowOrName;
    SqlWindow resolved = super.resolveWindow(written, scope);
    if (written.getRefName() == null) {
      return resolved;
    }
    SqlParserPos position = written.getParserPosition();
    return SqlWindow.create(
        written.getDeclName(),
        null,
        resolved.getPartitionList(),
        resolved.getOrderList(),
        SqlLiteral.createBoolean(written.isRows(), position),
        written.getLowerBound(),
        written.getUpperBound(),
        SqlLiteral.createBoolean(written.isAllowPartial(), position),
        written.getExclude(),
        position);
  }

  /** This is the first clause to be validated after FROM. */
  @Override
  protected void validateWhereClause(SqlSelect select) {
    if (select.getFrom() instanceof SqlJoin join) {
      new MergedColumns(this, join).resolveIn(select);
    }
    new BareWords(getWhereScope(select), rexBuilder.types()).resolveIn(select);
    super.validateWhereClause(select);
  }

  @Override
  protected void validateGroupClause(SqlSelect select) {
    if (select.getGroup() != null) {
      GroupKeys keys = new GroupKeys(this, select);
      keys.spellOutAll();
      super.validateGroupClause(select);
      keys.refuseJson();
      keys.addDependentColumns();
    }
  }

  @Override
  protected void validateJoin(SqlJoin join, SqlValidatorScope scope) {
    if (join.getConditionType() == JoinConditionType.ON) {
      new MergedColumns(this, join).resolveInCondition();
      new BareWords(getJoinScope(join), rexBuilder.types()).resolveCondition(join);
    }
    super.validateJoin(join, scope);
  }

  /** A recursive query takes its types from its first part, but the rest may give nulls. */
  @Override
  protected void validateNamespace(SqlValidatorNamespace namespace, RelDataType targetRowType) {
    PlanningThread.checkpoint();
    super.validateNamespace(namespace, targetRowType);

    if (namespace.getNode() instanceof SqlWithItemTableRef) {
      RelDataType nullable = typeFactory.createTypeWithNullability(namespace.getRowType(), true);
      namespace.setType(typeFactory.createTypeWithNullability(nullable, false));
    } else if (rexBuilder.types().isPostgres()
        && namespace.getNode() instanceof SqlCall call
        && call.getKind() == SqlKind.UNNEST) {
      RelDataType row = namespace.getRowType();
      namespace.setType(
          typeFactory.createStructType(
              row.getStructKind(),
              RelOptUtil.getFieldTypeList(row),
              Labels.ofUnnest(row.getFieldNames())));
    }
  }

  /** A bare name such as {@code user} or {@code pi} is always a column. */
  @Override
  public @Nullable SqlCall makeNullaryCall(SqlIdentifier name) {
    return null;
  }

  @Override
  public void validateLiteral(SqlLiteral literal) {
    if (literal.getTypeName() == SqlTypeName.DECIMAL) {
      Errors.at(literal, () -> Numbers.bounded(literal.getValueAs(BigDecimal.class)));
    } else {
      super.validateLiteral(literal);
    }
  }

  @Override
  public CalciteContextException newValidationError(
      SqlNode node, Resources.ExInst<SqlValidatorException> error) {
    faulty = node;
    return super.newValidationError(node, error);
  }

  /** Only the innermost query adds one, since the name is in its scope. */
  private RuntimeException withSuggestion(CalciteContextException error, SqlSelect select) {
    SqlNode node = faulty;
    if (node == null || error.getCause() == null) {
      return error;
    }
    String suggestion =
        Suggestions.after(
            String.valueOf(error.getCause().getMessage()), node, select, getWhereScope(select));
    RingSqlException translated = Errors.translate(error);
    faulty = null;
    return suggestion.isEmpty()
        ? error
        : translated.state().error(error, "%s%s", translated.getMessage(), suggestion);
  }

  private RelDataType deriveQuantifiedType(SqlValidatorScope scope, SqlCall call) {
    SqlNode left = call.operand(0);
    List<SqlNode> values =
        left.getKind() == SqlKind.ROW ? ((SqlCall) left).getOperandList() : List.of(left);
    List<RelDataTypeField> columns = deriveType(scope, call.operand(1)).getFieldList();
    if (values.size() != columns.size()) {
      throw Errors.at(
          call,
          SqlState.INVALID_STATEMENT.error(
              "The subquery has %d columns, where %d are compared", columns.size(), values.size()));
    }
    boolean nullable = false;
    for (int i = 0; i < values.size(); i++) {
      RelDataType column = columns.get(i).getType();
      if (values.get(i) instanceof SqlDynamicParam parameter) {
        parameters.suggest(parameter.getIndex(), column);
      }
      RelDataType value = deriveType(scope, values.get(i));
      nullable |=
          Errors.at(call, () -> rexBuilder.types().comparisonType(value, column)).isNullable();
    }
    deriveType(scope, left);
    RelDataType type = rexBuilder.types().typeFor(Domain.BOOLEAN, nullable);
    setValidatedNodeType(call, type);
    return type;
  }

  static SqlNode withoutDirection(SqlNode orderItem) {
    return orderItem.isA(ORDER_MODIFIERS)
        ? withoutDirection(((SqlCall) orderItem).operand(0))
        : orderItem;
  }

  private boolean isSelected(SqlNode orderItem, SqlSelect select) {
    SqlNode expanded = expandOrderExpr(select, orderItem);
    return select.getSelectList().stream()
        .anyMatch(item -> SqlUtil.stripAs(item).equalsDeep(expanded, Litmus.IGNORE));
  }

  /** A name that several result columns have is not ambiguous if they are all one expression. */
  private SqlNode byPositionIfRepeated(SqlNode item, SqlSelect select) {
    if (item instanceof SqlCall directed) {
      directed.setOperand(0, byPositionIfRepeated(directed.operand(0), select));
      return item;
    }
    SqlIdentifier name = (SqlIdentifier) item;
    List<SqlNode> columns = select.getSelectList();
    List<SqlNode> named =
        columns.stream()
            .filter(
                column ->
                    name.isSimple() && name.getSimple().equals(SqlValidatorUtil.alias(column)))
            .toList();
    boolean repeated =
        named.size() > 1
            && named.stream()
                .allMatch(
                    column ->
                        SqlUtil.stripAs(column)
                            .equalsDeep(SqlUtil.stripAs(named.get(0)), Litmus.IGNORE));
    return repeated
        ? SqlLiteral.createExactNumeric(
            Integer.toString(columns.indexOf(named.get(0)) + 1), name.getParserPosition())
        : item;
  }

  private static boolean isBareName(SqlNode item) {
    return withoutDirection(item) instanceof SqlIdentifier;
  }

  private static SqlNode qualifyColumns(SqlNode expression, SqlValidatorScope scope) {
    SqlShuttle qualifier =
        new ScopeShuttle() {
          @Override
          public SqlNode visit(SqlIdentifier name) {
            boolean isColumn =
                name.isSimple()
                    && scope
                            .findQualifyingTableNames(
                                name.getSimple(),
                                name,
                                scope.getValidator().getCatalogReader().nameMatcher())
                            .size()
                        == 1;
            return isColumn ? scope.fullyQualify(name).identifier : name;
          }
        };
    return requireNonNull(expression.accept(qualifier));
  }

  /**
   * Adds no casts to the statement. They are added to its expressions, once all types are known.
   */
  private static final class NoCoercion extends TypeCoercionImpl {
    NoCoercion(RelDataTypeFactory types, SqlValidator validator) {
      super(types, validator);
    }

    @Override
    protected boolean coerceOperandType(
        @Nullable SqlValidatorScope scope, SqlCall call, int index, RelDataType type) {
      return false;
    }

    @Override
    public boolean rowTypeCoercion(
        @Nullable SqlValidatorScope scope, SqlNode query, int index, RelDataType type) {
      return false;
    }

    @Override
    public @Nullable RelDataType commonTypeForBinaryComparison(
        @Nullable RelDataType left, @Nullable RelDataType right) {
      return null;
    }
  }
}
