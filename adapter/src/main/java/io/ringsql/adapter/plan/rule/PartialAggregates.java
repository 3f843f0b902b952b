package io.ringsql.adapter.plan.rule;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.plan.rule.PartiallyAggregated.Partial;
import io.ringsql.storage.read.StoreAggregate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * Has a read count, sum and compare its rows where they are, and leaves the aggregate above it to
 * combine those partial aggregates. It comes last, since no other rule knows that a row can stand
 * for many.
 */
final class PartialAggregates {
  private PartialAggregates() {}

  /** {@code pays} says whether a read should group its rows by some of its fields. */
  static RelNode push(RelNode plan, BiPredicate<TableRead, ImmutableBitSet> pays) {
    return Trees.rewrite(
        plan, rel -> rel instanceof Aggregate aggregate ? split(aggregate, pays) : rel);
  }

  private static RelNode split(Aggregate aggregate, BiPredicate<TableRead, ImmutableBitSet> pays) {
    ImmutableBitSet.Builder kept = aggregate.getGroupSet().rebuild();
    List<Partial> partials = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      List<Partial> parts = partsOf(call);
      if (parts == null) {
        return aggregate;
      }
      partials.addAll(parts);
      if (parts.isEmpty()) {
        kept.addAll(call.getArgList());
      }
      if (call.hasFilter()) {
        kept.set(call.filterArg);
      }
    }
    List<Partial> distinct =
        partials.isEmpty() ? List.of(Partial.ROWS) : partials.stream().distinct().toList();
    PartiallyAggregated input =
        PartiallyAggregated.of(aggregate.getInput(), kept.build(), distinct);
    if (input == null || !pays.test(input.read(), input.groupKeys())) {
      return aggregate;
    }
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      List<Partial> parts = requireNonNull(partsOf(call));
      AggregateCall moved =
          parts.isEmpty()
              ? call.withArgList(call.getArgList().stream().map(input::placeOf).toList())
              : combining(
                  call,
                  aggregate,
                  parts.stream()
                      .map(part -> input.placeOfPartial(distinct.indexOf(part)))
                      .toList());
      calls.add(call.hasFilter() ? moved.withFilter(input.placeOf(call.filterArg)) : moved);
    }
    return aggregate.copy(
        aggregate.getTraitSet(),
        input.rel(),
        input.placesOf(aggregate.getGroupSet()),
        aggregate.getGroupSets().stream().map(input::placesOf).toList(),
        calls);
  }

  /**
   * Returns the partial aggregates that give a call's result: none if repeated rows make no
   * difference to it, and null if it needs each row.
   */
  private static @Nullable List<Partial> partsOf(AggregateCall call) {
    if (call.distinctKeys != null || !call.getCollation().getKeys().isEmpty()) {
      return null;
    }
    if (call.isDistinct()) {
      return List.of();
    }
    List<Integer> arguments = call.getArgList();
    SqlKind kind = call.getAggregation().getKind();
    if (kind == SqlKind.GROUPING || kind == SqlKind.GROUP_ID) {
      return List.of();
    }
    if (arguments.size() != 1) {
      return kind == SqlKind.COUNT && arguments.isEmpty() ? List.of(Partial.ROWS) : null;
    }
    int field = arguments.get(0);
    return switch (kind) {
      case COUNT -> List.of(new Partial(StoreAggregate.COUNT, field));
      case SUM, SUM0 -> List.of(new Partial(StoreAggregate.SUM, field));
      case AVG ->
          List.of(new Partial(StoreAggregate.SUM, field), new Partial(StoreAggregate.COUNT, field));
      case MIN -> List.of(new Partial(StoreAggregate.MIN, field));
      case MAX -> List.of(new Partial(StoreAggregate.MAX, field));
      default -> null;
    };
  }

  static AggregateCall combining(AggregateCall call, Aggregate original, List<Integer> parts) {
    SqlAggFunction function = call.getAggregation();
    boolean counts = function.getKind() == SqlKind.COUNT;
    return AggregateCall.create(
        new Combination(
            counts ? "SUM" : function.getName(),
            counts ? SqlKind.SUM0 : function.getKind(),
            call.getType(),
            Failures.isSafe(call, original)),
        false,
        false,
        false,
        List.of(),
        parts,
        -1,
        null,
        RelCollations.EMPTY,
        call.getType(),
        call.getName());
  }

  /**
   * An aggregate of partial aggregates, with the type that it had over rows. AVG takes a sum and a
   * count.
   */
  static final class Combination extends SqlAggFunction {
    /** Whether it cannot fail, which the types of its wider operands no longer show. */
    final boolean isSafe;

    Combination(String name, SqlKind kind, RelDataType type, boolean isSafe) {
      super(
          name,
          null,
          kind,
          binding -> type,
          null,
          null,
          SqlFunctionCategory.SYSTEM,
          false,
          false,
          Optionality.FORBIDDEN);
      this.isSafe = isSafe;
    }
  }
}
