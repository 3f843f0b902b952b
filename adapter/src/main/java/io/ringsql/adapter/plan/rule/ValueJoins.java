package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.JoinComparison;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.type.Domain;
import io.ringsql.storage.schema.TableColumn;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Turns a correlated subquery that gives a value into a left join, if equalities tie it to the
 * outer row. Its rows are grouped by their side of those, so that each outer row matches one at
 * most. That serves aggregates and EXISTS. A row that is named by its primary key needs no
 * grouping.
 */
final class ValueJoins extends RexShuttle {
  /** The aggregates that are NULL for no rows, as the join leaves them, and COUNT. */
  private static final Set<SqlKind> GROUPABLE =
      Set.of(
          SqlKind.COUNT,
          SqlKind.SUM,
          SqlKind.AVG,
          SqlKind.MIN,
          SqlKind.MAX,
          SqlKind.STDDEV_POP,
          SqlKind.STDDEV_SAMP,
          SqlKind.VAR_POP,
          SqlKind.VAR_SAMP);

  private final RexBuilder rexBuilder;
  private final UnaryOperator<RelNode> convertWithin;
  private RelNode input;

  /** The subqueries must use no other outer row than that of {@code input}. */
  ValueJoins(RelNode input, UnaryOperator<RelNode> convertWithin) {
    this.rexBuilder = input.getCluster().getRexBuilder();
    this.convertWithin = convertWithin;
    this.input = input;
  }

  /** Returns the input with the joins so far, whose fields come after its own. */
  RelNode joined() {
    return input;
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery subquery) {
    RexNode value = null;
    if (Decorrelated.isCorrelated(subquery.rel)) {
      value =
          switch (subquery.getKind()) {
            case EXISTS -> exists(subquery.rel);
            case SCALAR_QUERY -> scalar(subquery.rel);
            default -> null;
          };
    }
    if (value == null) {
      return subquery;
    }
    return value.getType().equals(subquery.getType())
        ? value
        : rexBuilder.makeAbstractCast(SqlParserPos.ZERO, subquery.getType(), value, false);
  }

  private @Nullable RexNode exists(RelNode body) {
    Decorrelated rows = Decorrelated.of(body);
    Keys keys = rows == null ? null : keysOf(rows);
    if (rows == null || keys == null) {
      return null;
    }
    RelNode distinct =
        LogicalAggregate.create(
            project(rows, keys, List.of()),
            List.of(),
            ImmutableBitSet.range(keys.size()),
            null,
            List.of());
    return rexBuilder.makeCall(SqlStdOperatorTable.IS_NOT_NULL, join(distinct, keys).get(0));
  }

  private @Nullable RexNode scalar(RelNode body) {
    RexNode selected = RexInputRef.of(0, body.getRowType());
    RelNode source = body;
    if (body instanceof Project project && !project.containsOver()) {
      selected = project.getProjects().get(0);
      source = project.getInput();
    }
    if (!(source instanceof Aggregate total)) {
      return ofOneRow(body);
    }
    List<RexNode> results = Decorrelated.isLocal(selected) ? ofTotal(total) : null;
    return results == null
        ? null
        : Trees.replaceFields(selected, field -> results.get(field.getIndex()));
  }

  private @Nullable List<RexNode> ofTotal(Aggregate total) {
    boolean isGroupable =
        total.getGroupCount() == 0
            && Aggregate.isSimple(total)
            && total.getAggCallList().stream()
                .allMatch(
                    call ->
                        call.getAggregation().getKind().belongsTo(GROUPABLE)
                            && call.distinctKeys == null
                            && call.getCollation().getKeys().isEmpty());
    Decorrelated rows = isGroupable ? Decorrelated.of(total.getInput()) : null;
    Keys keys = rows == null ? null : keysOf(rows);
    if (rows == null || keys == null) {
      return null;
    }
    ImmutableBitSet used = ImmutableBitSet.of(RelOptUtil.getAllFields(total));
    List<RexNode> values = used.asList().stream().map(rows.values()::get).toList();
    if (!values.stream().allMatch(Decorrelated::isLocal)) {
      return null;
    }
    RelNode keyed = project(rows, keys, values);
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : total.getAggCallList()) {
      List<Integer> arguments =
          call.getArgList().stream().map(field -> keys.size() + used.indexOf(field)).toList();
      int filter = call.hasFilter() ? keys.size() + used.indexOf(call.filterArg) : -1;
      calls.add(call.adaptTo(keyed, arguments, filter, 0, keys.size()));
    }
    List<RexNode> fields =
        join(
            LogicalAggregate.create(
                keyed, List.of(), ImmutableBitSet.range(keys.size()), null, calls),
            keys);
    List<RexNode> results = new ArrayList<>();
    for (AggregateCall call : calls) {
      RexNode field = fields.get(keys.size() + results.size());
      results.add(
          call.getAggregation().getKind() == SqlKind.COUNT ? orZero(field, call.getType()) : field);
    }
    return results;
  }

  private RexNode orZero(RexNode count, RelDataType type) {
    return rexBuilder.makeCall(
        type,
        SqlStdOperatorTable.CASE,
        List.of(
            rexBuilder.makeCall(SqlStdOperatorTable.IS_NULL, count),
            rexBuilder.makeBigintLiteral(BigDecimal.ZERO),
            count));
  }

  private @Nullable RexNode ofOneRow(RelNode body) {
    Decorrelated rows = Decorrelated.of(body);
    Keys keys = rows == null ? null : keysOf(rows);
    if (rows == null
        || keys == null
        || !Decorrelated.isLocal(rows.values().get(0))
        || !namesOneRow(rows.rows(), keys)) {
      return null;
    }
    return join(project(rows, keys, rows.values()), keys).get(keys.size());
  }

  /** Equal floats and decimals, such as 1.0 and 1.00, can be the keys of different rows. */
  private static boolean namesOneRow(RelNode rows, Keys keys) {
    if (!((rows instanceof Filter filter ? filter.getInput() : rows) instanceof TableRead read)) {
      return false;
    }
    Set<TableColumn> equated = new HashSet<>();
    for (JoinComparison key : keys.equalities()) {
      RexNode side = key.right();
      if (side instanceof RexInputRef field
          && !SqlTypeUtil.isApproximateNumeric(side.getType())
          && !SqlTypeUtil.isDecimal(side.getType())
          && Domain.of(side.getType()).isScalar()) {
        equated.add(read.selectors().get(field.getIndex()).column());
      }
    }
    return equated.containsAll(read.table().primaryKey());
  }

  /** How a subquery depends on the outer row: by equalities, and by tests of that row alone. */
  private record Keys(List<JoinComparison> equalities, List<RexNode> outerTests) {
    int size() {
      return equalities.size();
    }
  }

  private @Nullable Keys keysOf(Decorrelated rows) {
    int width = input.getRowType().getFieldCount();
    List<JoinComparison> equalities = new ArrayList<>();
    List<RexNode> outerTests = new ArrayList<>();
    for (RexNode each : rows.conditions()) {
      RexNode condition = Decorrelated.overJoin(each, input.getRowType());
      JoinComparison sides = JoinComparison.of(condition, width, rexBuilder);
      if (sides != null && sides.kind() == SqlKind.EQUALS) {
        equalities.add(sides);
      } else if (RelOptUtil.InputFinder.bits(condition).length() <= width) {
        outerTests.add(condition);
      } else {
        return null;
      }
    }
    return equalities.isEmpty() ? null : new Keys(equalities, outerTests);
  }

  /** Returns the subquery's side of the keys, followed by {@code values}. */
  private RelNode project(Decorrelated rows, Keys keys, List<RexNode> values) {
    List<RexNode> fields =
        Stream.concat(keys.equalities().stream().map(JoinComparison::right), values.stream())
            .toList();
    List<String> names = rows.rows().getRowType().getFieldNames();
    return LogicalProject.create(
        convertWithin.apply(rows.rows()),
        List.of(),
        fields,
        fields.stream()
            .map(field -> field instanceof RexInputRef plain ? names.get(plain.getIndex()) : null)
            .toList(),
        Set.of());
  }

  /** Joins rows that start with the keys, and returns their fields. */
  private List<RexNode> join(RelNode right, Keys keys) {
    int width = input.getRowType().getFieldCount();
    List<RexNode> on = new ArrayList<>(keys.outerTests());
    for (int i = 0; i < keys.size(); i++) {
      JoinComparison key = keys.equalities().get(i);
      on.add(
          rexBuilder.makeCall(
              SqlStdOperatorTable.EQUALS,
              key.left(),
              new RexInputRef(width + i, key.right().getType())));
    }
    input =
        LogicalJoin.create(
            input,
            right,
            List.of(),
            RexUtil.composeConjunction(rexBuilder, on),
            Set.of(),
            JoinRelType.LEFT);
    return rexBuilder.identityProjects(input.getRowType()).stream()
        .skip(width)
        .map(RexNode.class::cast)
        .toList();
  }
}
