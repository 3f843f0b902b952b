package io.ringsql.adapter.analyze;

import io.ringsql.adapter.analyze.algebra.RingOperators;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.Mappings;

/**
 * Makes hash tables match JSONB values by their equality keys. By their text, 1.0 would differ from
 * 1.00. The few forms that have no place for such a key are refused.
 */
final class JsonMatching extends RexShuttle {
  /** These give the same for a key as for its value. */
  private static final Set<SqlKind> TAKE_KEYS = EnumSet.of(SqlKind.COUNT, SqlKind.GROUPING);

  private final RingRexBuilder builder;

  JsonMatching(RingRexBuilder builder) {
    this.builder = builder;
  }

  /** Fails for a type that holds JSON, which has no equality. */
  static void refuseJson(RelDataType type) {
    if (holds(type, Domain.JSON)) {
      throw Orderings.jsonHasNone();
    }
  }

  RelNode rewrite(RelNode query) {
    return Trees.rewrite(query, this::rewriteNode);
  }

  private RelNode rewriteNode(RelNode node) {
    if (node instanceof Aggregate aggregate) {
      return group(aggregate);
    } else if (node instanceof RepeatUnion recursion && !recursion.all) {
      refuse(node.getRowType(), "A recursive UNION");
    } else if (node instanceof SetOp operation && !(operation instanceof Union && operation.all)) {
      refuseJson(node.getRowType());
      return holds(node.getRowType(), Domain.JSONB) ? asGroups(operation) : node;
    }
    return node.accept(this);
  }

  /** Groups and counts by the keys, and shows one of each group's values. */
  private RelNode group(Aggregate aggregate) {
    RelNode input = aggregate.getInput();
    List<RexNode> columns = new ArrayList<>(builder.identityProjects(input.getRowType()));
    int width = columns.size();
    ImmutableBitSet matched = aggregate.getGroupSet();
    for (AggregateCall call : aggregate.getAggCallList()) {
      if (call.isDistinct()) {
        for (int argument : call.getArgList()) {
          if (call.getAggregation().getKind() == SqlKind.COUNT) {
            refuseJson(columns.get(argument).getType());
            matched = matched.set(argument);
          } else {
            refuse(columns.get(argument).getType(), "DISTINCT in an aggregate other than COUNT");
          }
        }
      }
    }
    // Each key takes its value's place, and the value moves to the end.
    Map<Integer, Integer> moved = new HashMap<>();
    for (int field : matched) {
      RexNode value = columns.get(field);
      if (holds(value.getType(), Domain.JSONB)) {
        moved.put(field, columns.size());
        columns.add(value);
        columns.set(field, key(value));
      }
    }
    if (moved.isEmpty()) {
      return aggregate;
    }
    RelNode keyed = Trees.project(input, columns, null);
    Mappings.TargetMapping values =
        Mappings.target(field -> moved.getOrDefault(field, field), width, columns.size());
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      calls.add(
          TAKE_KEYS.contains(call.getAggregation().getKind()) ? call : call.transform(values));
    }
    List<Integer> keys = aggregate.getGroupSet().asList();
    keys.stream()
        .filter(moved::containsKey)
        .forEach(
            field ->
                calls.add(
                    call(
                        SqlStdOperatorTable.ANY_VALUE,
                        keyed,
                        values.getTarget(field),
                        aggregate.getGroupSets())));
    RelNode groups =
        LogicalAggregate.create(
            keyed, List.of(), aggregate.getGroupSet(), aggregate.getGroupSets(), calls);
    List<RexNode> fields = List.copyOf(builder.identityProjects(groups.getRowType()));
    int shown = aggregate.getRowType().getFieldCount();
    List<RexNode> results = new ArrayList<>(fields.subList(0, shown));
    for (int i = 0; i < keys.size(); i++) {
      if (moved.containsKey(keys.get(i))) {
        // The key is null also in a grouping set that lacks it.
        RelDataType type = aggregate.getRowType().getFieldList().get(i).getType();
        RexNode value =
            Conditions.firstCase(
                builder,
                List.of(
                    builder.plainCall(SqlStdOperatorTable.IS_NULL, List.of(fields.get(i))),
                    builder.makeNullLiteral(type),
                    fields.get(shown++)));
        results.set(i, builder.makeCast(type, value, true, false));
      }
    }
    return Trees.project(groups, results, aggregate.getRowType().getFieldNames());
  }

  /** Groups the rows of all inputs, and keeps the groups that came from the right ones. */
  private RelNode asGroups(SetOp operation) {
    if (operation.all) {
      refuse(operation.getRowType(), operation.kind + " ALL");
    }
    int width = operation.getRowType().getFieldCount();
    List<RelNode> numbered = new ArrayList<>();
    for (RelNode input : operation.getInputs()) {
      List<RexNode> columns = new ArrayList<>(builder.identityProjects(input.getRowType()));
      columns.add(number(numbered.size()));
      numbered.add(Trees.project(input, columns, null));
    }
    RelNode rows = LogicalUnion.create(numbered, true);
    ImmutableBitSet keys = ImmutableBitSet.range(width);
    boolean intersects = operation instanceof Intersect;
    AggregateCall inputs =
        intersects
            ? call(SqlStdOperatorTable.COUNT, rows, width, List.of(keys)).withDistinct(true)
            : call(SqlStdOperatorTable.MAX, rows, width, List.of(keys));
    RelNode groups = group(LogicalAggregate.create(rows, List.of(), keys, null, List.of(inputs)));
    if (!(operation instanceof Union)) {
      groups =
          LogicalFilter.create(
              groups,
              Conditions.compare(
                  builder,
                  SqlStdOperatorTable.EQUALS,
                  builder.makeInputRef(groups, width),
                  number(intersects ? numbered.size() : 0)));
    }
    List<RexNode> results = new ArrayList<>();
    for (RelDataTypeField field : operation.getRowType().getFieldList()) {
      results.add(
          builder.makeCast(
              field.getType(), builder.makeInputRef(groups, field.getIndex()), true, false));
    }
    return Trees.project(groups, results, operation.getRowType().getFieldNames());
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery subquery) {
    RexSubQuery visited = (RexSubQuery) super.visitSubQuery(subquery);
    RelNode rows = rewrite(subquery.rel);
    List<RexNode> keys = keys(visited.getOperands());
    if (!keys.equals(visited.getOperands())) {
      if (subquery.getKind() != SqlKind.IN) {
        refuse(rows.getRowType(), "ANY or ALL");
      }
      return visited
          .clone(visited.getType(), keys)
          .clone(Trees.project(rows, keys(builder.identityProjects(rows.getRowType())), null));
    }
    return rows.equals(subquery.rel) ? visited : visited.clone(rows);
  }

  @Override
  public RexNode visitOver(RexOver over) {
    if (over.isDistinct()) {
      over.getOperands().forEach(operand -> refuse(operand.getType(), "DISTINCT with OVER"));
    }
    return super.visitOver(over);
  }

  @Override
  public RexWindow visitWindow(RexWindow window) {
    RexWindow visited = super.visitWindow(window);
    List<RexNode> keys = keys(visited.partitionKeys);
    return keys.equals(visited.partitionKeys)
        ? visited
        : builder.makeWindow(
            keys,
            visited.orderKeys,
            visited.getLowerBound(),
            visited.getUpperBound(),
            visited.isRows(),
            visited.getExclude());
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if (call.getOperator().equals(RingOperators.IN_LIST)
        || call.getOperator().equals(RingOperators.IN_TUPLES)) {
      call.getOperands().forEach(operand -> refuse(operand.getType(), "A search in an array"));
    }
    return super.visitCall(call);
  }

  private List<RexNode> keys(List<? extends RexNode> values) {
    return values.stream().map(this::key).toList();
  }

  /** A value that holds no JSON is its own key. */
  private RexNode key(RexNode value) {
    if (Domain.of(value.getType()) == Domain.JSONB) {
      return builder.apply("$JSONB_KEY", value);
    }
    refuse(value.getType(), "Matching arrays, maps or rows");
    return value;
  }

  private RexNode number(int value) {
    return builder.makeExactLiteral(BigDecimal.valueOf(value));
  }

  private static AggregateCall call(
      SqlAggFunction function, RelNode input, int argument, List<ImmutableBitSet> sets) {
    return AggregateCall.create(
        function,
        false,
        false,
        false,
        List.of(),
        List.of(argument),
        -1,
        null,
        RelCollations.EMPTY,
        sets.contains(ImmutableBitSet.of()),
        input,
        null,
        null);
  }

  private static void refuse(RelDataType type, String form) {
    refuseJson(type);
    if (holds(type, Domain.JSONB)) {
      throw SqlState.UNSUPPORTED.error(
          "%s is not supported for JSONB. Take text with ->> or ::text", form);
    }
  }

  private static boolean holds(RelDataType type, Domain json) {
    return Domain.of(type) == json
        || RingTypeFactory.parts(type).stream().anyMatch(part -> holds(part, json));
  }
}
