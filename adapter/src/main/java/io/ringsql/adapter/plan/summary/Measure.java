package io.ringsql.adapter.plan.summary;

import io.ringsql.adapter.type.Domain;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A call of an aggregate function, with expressions in place of its input's fields.
 *
 * @param call gives the function, its options and the directions of {@code orderKeys}
 */
public record Measure(
    AggregateCall call,
    List<RexNode> arguments,
    @Nullable RexNode filter,
    List<RexNode> orderKeys) {
  static Measure of(AggregateCall call, List<RexNode> fields) {
    return new Measure(
        call,
        call.getArgList().stream().map(fields::get).toList(),
        call.hasFilter() ? fields.get(call.filterArg) : null,
        call.getCollation().getKeys().stream().map(fields::get).toList());
  }

  /** Returns every expression that the call reads. */
  public Stream<RexNode> operands() {
    return Stream.concat(
        Stream.concat(arguments.stream(), orderKeys.stream()), Stream.ofNullable(filter));
  }

  public SqlKind kind() {
    return call.getAggregation().getKind();
  }

  /** Says whether a row that comes twice changes nothing. */
  public boolean ignoresRepeats() {
    return call.isDistinct()
        || EnumSet.of(SqlKind.MIN, SqlKind.MAX, SqlKind.BIT_AND, SqlKind.BIT_OR).contains(kind())
        || describesSet();
  }

  /** Says whether this is COUNT(*). */
  boolean countsRows() {
    return kind() == SqlKind.COUNT && arguments.isEmpty() && filter == null;
  }

  /** Says whether this is GROUPING or GROUP_ID, whose arguments are keys. */
  public boolean describesSet() {
    return kind() == SqlKind.GROUPING || kind() == SqlKind.GROUP_ID;
  }

  /** Returns the functions whose results for parts of a group give this one's, if there are any. */
  public List<SqlKind> parts() {
    if (call.isDistinct() || arguments.size() > 1 || !orderKeys.isEmpty()) {
      return List.of();
    }
    return switch (kind()) {
      case COUNT, MIN, MAX, BIT_AND, BIT_OR, BIT_XOR -> List.of(kind());
      case SUM, AVG -> {
        if (!Domain.of(call.getType()).isNumber()) {
          yield List.of();
        }
        yield kind() == SqlKind.SUM ? List.of(SqlKind.SUM) : List.of(SqlKind.SUM, SqlKind.COUNT);
      }
      default -> List.of();
    };
  }

  /** Returns this with each expression changed, or null if one cannot be. */
  @Nullable Measure map(Function<RexNode, @Nullable RexNode> change) {
    List<RexNode> newArguments = Substitution.all(arguments, change);
    List<RexNode> newOrder = Substitution.all(orderKeys, change);
    RexNode newFilter = filter == null ? null : change.apply(filter);
    return newArguments == null || newOrder == null || (filter != null && newFilter == null)
        ? null
        : new Measure(call, newArguments, newFilter, newOrder);
  }
}
