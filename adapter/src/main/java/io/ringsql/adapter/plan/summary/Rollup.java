package io.ringsql.adapter.plan.summary;

import io.ringsql.adapter.analyze.algebra.Coercion;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Builds the aggregate that makes a query's groups out of the rows of a summary. */
final class Rollup {
  /** A summary's column, and the call that it holds. */
  record Stored(Measure measure, RexNode value) {}

  private final RexBuilder builder;
  private final Sameness sameness;
  private final Substitution rows;
  private final List<RexNode> keys;
  private final List<ImmutableBitSet> sets;

  /** The fields of the aggregate's input. The keys come first. */
  private final List<RexNode> fields;

  private final List<Function<RelNode, AggregateCall>> calls = new ArrayList<>();
  private final List<Function<RelNode, RexNode>> results = new ArrayList<>();

  Rollup(Sameness sameness, Substitution rows, List<RexNode> keys, List<ImmutableBitSet> sets) {
    this.builder = sameness.builder();
    this.sameness = sameness;
    this.rows = rows;
    this.keys = keys;
    this.sets = sets;
    this.fields = new ArrayList<>(keys);
  }

  /** Adds a measure that is computed as it is, from each row. Returns false if it cannot be. */
  boolean addAsItIs(Measure wanted) {
    Measure restated = wanted.map(rows::apply);
    if (restated == null) {
      return false;
    }
    AggregateCall call = wanted.call();
    List<Integer> arguments = restated.arguments().stream().map(this::field).toList();
    int filter = filterField(restated.filter());
    List<RelFieldCollation> order = new ArrayList<>();
    for (RelFieldCollation key : call.getCollation().getFieldCollations()) {
      order.add(key.withFieldIndex(field(restated.orderKeys().get(order.size()))));
    }
    int place =
        call(
            call.getAggregation(),
            call.isDistinct(),
            call.ignoreNulls(),
            arguments,
            filter,
            RelCollations.of(order));
    results.add(grouped -> builder.makeInputRef(grouped, place));
    return true;
  }

  /**
   * Adds a measure that is combined from those of a summary's groups, if it can be.
   *
   * @param weight how many rows each row stands for, if the summary says
   */
  boolean addFromParts(Measure wanted, List<Stored> stored, @Nullable RexNode weight) {
    List<Integer> places = new ArrayList<>();
    for (SqlKind part : wanted.parts()) {
      Integer place = combined(part, wanted, stored, weight);
      if (place == null) {
        return false;
      }
      places.add(place);
    }
    if (places.isEmpty()) {
      return false;
    }
    results.add(
        grouped -> {
          RexNode first = builder.makeInputRef(grouped, places.get(0));
          if (places.size() == 1) {
            return first;
          }
          RelDataType type = wanted.call().getType();
          return builder.makeCall(
              SqlStdOperatorTable.DIVIDE,
              Coercion.to(type, first, builder),
              Coercion.to(type, builder.makeInputRef(grouped, places.get(1)), builder));
        });
    return true;
  }

  private @Nullable Integer combined(
      SqlKind part, Measure wanted, List<Stored> stored, @Nullable RexNode weight) {
    SqlAggFunction function =
        switch (part) {
          case COUNT -> SqlStdOperatorTable.SUM0;
          case SUM -> SqlStdOperatorTable.SUM;
          default -> wanted.call().getAggregation();
        };
    RexNode whole = find(part, wanted.arguments(), wanted.filter(), stored);
    if (whole != null) {
      return plainCall(function, whole, null);
    }
    RexNode filter = wanted.filter() == null ? null : rows.apply(wanted.filter());
    if (wanted.filter() != null && filter == null) {
      return null;
    }
    RexNode value = filter == null ? null : find(part, wanted.arguments(), null, stored);
    if (value == null && weight != null) {
      value = weighted(part, wanted.arguments(), weight);
    }
    return value == null ? null : plainCall(function, value, filter);
  }

  private @Nullable RexNode find(
      SqlKind part, List<RexNode> arguments, @Nullable RexNode filter, List<Stored> stored) {
    for (Stored column : stored) {
      Measure held = column.measure();
      if (held.parts().equals(List.of(part))
          && sameness.ofAll(arguments, held.arguments())
          && sameness.ofOptional(filter, held.filter())) {
        return column.value();
      }
    }
    return null;
  }

  /** Counts or sums what is the same in all of a group's rows, such as a key. */
  private @Nullable RexNode weighted(SqlKind part, List<RexNode> arguments, RexNode weight) {
    if (arguments.isEmpty()) {
      return weight;
    } else if (part == SqlKind.COUNT) {
      RexNode value = rows.apply(arguments.get(0));
      return value == null
          ? null
          : builder.makeCall(
              builder.getTypeFactory().createTypeWithNullability(weight.getType(), true),
              SqlStdOperatorTable.CASE,
              List.of(
                  builder.makeCall(SqlStdOperatorTable.IS_NOT_NULL, value),
                  weight,
                  builder.makeNullLiteral(weight.getType())));
    }
    RexNode value = part == SqlKind.SUM ? rows.applyExactly(arguments.get(0)) : null;
    if (value == null) {
      return null;
    }
    RingTypeFactory types = (RingTypeFactory) builder.getTypeFactory();
    RelDataType wide =
        types.typeFor(Domain.of(value.getType()).isExact() ? Domain.DECIMAL : Domain.DOUBLE, true);
    return builder.makeCall(
        SqlStdOperatorTable.MULTIPLY,
        Coercion.to(wide, value, builder),
        Coercion.to(wide, weight, builder));
  }

  private int plainCall(SqlAggFunction function, RexNode value, @Nullable RexNode filter) {
    return call(
        function, false, false, List.of(field(value)), filterField(filter), RelCollations.EMPTY);
  }

  /** Returns the call's place in the aggregate's rows. */
  private int call(
      SqlAggFunction function,
      boolean distinct,
      boolean ignoreNulls,
      List<Integer> arguments,
      int filter,
      RelCollation order) {
    boolean hasEmptyGroup = sets.contains(ImmutableBitSet.of());
    calls.add(
        input ->
            AggregateCall.create(
                SqlParserPos.ZERO,
                function,
                distinct,
                false,
                ignoreNulls,
                List.of(),
                arguments,
                filter,
                null,
                order,
                hasEmptyGroup,
                input,
                null,
                null));
    return keys.size() + calls.size() - 1;
  }

  private int filterField(@Nullable RexNode filter) {
    return filter == null ? -1 : field(builder.makeCall(SqlStdOperatorTable.IS_TRUE, filter));
  }

  private int field(RexNode value) {
    if (!fields.contains(value)) {
      fields.add(value);
    }
    return fields.indexOf(value);
  }

  List<RexNode> fields() {
    return fields;
  }

  /** Groups rows that hold the {@link #fields}. */
  RelNode aggregate(RelNode input) {
    return LogicalAggregate.create(
        input,
        List.of(),
        ImmutableBitSet.range(keys.size()),
        sets,
        calls.stream().map(call -> call.apply(input)).toList());
  }

  /** Returns each key, and then each measure that was added, over the {@link #aggregate}. */
  List<RexNode> results(RelNode grouped) {
    return Stream.concat(
            IntStream.range(0, keys.size())
                .<RexNode>mapToObj(i -> builder.makeInputRef(grouped, i)),
            results.stream().map(result -> result.apply(grouped)))
        .toList();
  }
}
