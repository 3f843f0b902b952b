package io.ringsql.adapter.plan.summary;

import io.ringsql.adapter.analyze.algebra.Coercion;
import io.ringsql.adapter.analyze.algebra.RexConstants;
import io.ringsql.adapter.analyze.algebra.Widening;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.function.DatetimeField;
import io.ringsql.adapter.type.value.Zones;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Year;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * A summary's column that holds the start of each row's hour, day or other period. That start can
 * stand for the row's own time in a coarser bucket, and in a range of whole periods.
 *
 * @param zone that of the summary, and so of any session that it answers
 */
record BucketColumn(TimeBucket bucket, RexNode value, ZoneId zone, Sameness sameness) {
  /** A zone has either a few hours that were cut short, long ago, or too many to list. */
  private static final int MAX_CUT_PERIODS = 8;

  /** Returns null unless this column gives the value of {@code node}. */
  @Nullable RexNode restate(RexNode node) {
    TimeBucket wanted = TimeBucket.of(node);
    if (wanted == null) {
      return node instanceof RexCall call && call.isA(SqlKind.ORDER_COMPARISON)
          ? restateBound(call)
          : null;
    }
    // A date is cast before it is truncated, but not before its fields are read.
    boolean fits =
        bucket.settles(wanted)
            && sameness.of(withoutCastOfDate(wanted.source()), withoutCastOfDate(bucket.time()))
            && sameness.ofOptional(wanted.zone(), bucket.zone());
    RexNode time = fits ? timeInPeriod() : null;
    return time == null ? null : wanted.withSource(time, sameness.builder());
  }

  private static RexNode withoutCastOfDate(RexNode time) {
    RexNode stripped = Widening.strip(time);
    return Domain.of(stripped.getType()) == Domain.DATE ? stripped : time;
  }

  /**
   * A change of the clocks can cut an hour short, whose "start" then shows another hour, and maybe
   * another day. The change itself is then the first time in that hour.
   */
  private @Nullable RexNode timeInPeriod() {
    if (bucket.unit().isWholeDays() || Domain.of(value.getType()) != Domain.TIMESTAMPTZ) {
      return value;
    }
    ZoneRules rules = zone.getRules();
    List<ZoneOffsetTransition> cuts = rules.getTransitions().stream().filter(this::cuts).toList();
    if (bucket.zone() != null
        || cuts.size() > MAX_CUT_PERIODS
        || cuts.stream().anyMatch(this::joinsTwoPeriods)
        || rules.getTransitionRules().stream()
            .anyMatch(rule -> cuts(rule.createTransition(Year.MAX_VALUE - 1)))) {
      return null;
    }
    List<RexNode> cases = new ArrayList<>();
    for (ZoneOffsetTransition cut : cuts) {
      cases.add(
          sameness
              .builder()
              .makeCall(SqlStdOperatorTable.EQUALS, value, literal(start(cut.getInstant()))));
      cases.add(literal(cut.getInstant()));
    }
    cases.add(value);
    return cuts.isEmpty()
        ? value
        : sameness.builder().makeCall(value.getType(), SqlStdOperatorTable.CASE, cases);
  }

  private boolean cuts(ZoneOffsetTransition change) {
    return !start(change.getInstant()).equals(change.getInstant());
  }

  private boolean joinsTwoPeriods(ZoneOffsetTransition change) {
    return start(change.getInstant()).equals(start(change.getInstant().minusMillis(1)));
  }

  private RexNode literal(Instant time) {
    return Coercion.to(
        value.getType(), sameness.builder().makeLiteral(time.toString()), sameness.builder());
  }

  private @Nullable RexNode restateBound(RexCall comparison) {
    List<RexNode> sides = new ArrayList<>(comparison.getOperands());
    int position = RexConstants.isFixed(sides.get(0)) ? 1 : 0;
    SqlKind kind = position == 0 ? comparison.getKind() : comparison.getKind().reverse();
    RexNode bound = sides.get(1 - position);
    if (bucket.zone() != null
        || !RexConstants.isFixed(bound)
        || !Domain.of(bound.getType()).hasDate()
        || !sameness.of(withoutCastOfDate(sides.get(position)), withoutCastOfDate(bucket.time()))) {
      return null;
    }
    Function<Occasion, @Nullable Object> limit = sameness.premises().valueOf(bound);
    // With <= and >, the line is drawn after the bound: after its millisecond, or after its day.
    boolean isAfter = kind == SqlKind.LESS_THAN_OR_EQUAL || kind == SqlKind.GREATER_THAN;
    DatetimeField unit = bucket.unit();
    ZoneId rules = zone;
    if (!sameness
        .premises()
        .ask(
            occasion ->
                isBetweenPeriods(line(limit.apply(occasion), isAfter, rules), unit, rules))) {
      return null;
    }
    sides.set(position, Coercion.to(sides.get(position).getType(), value, sameness.builder()));
    return comparison.clone(comparison.getType(), sides);
  }

  private static @Nullable Instant line(@Nullable Object bound, boolean isAfter, ZoneId zone) {
    if (bound instanceof LocalDate day) {
      return Zones.resolve(day.plusDays(isAfter ? 1 : 0).atStartOfDay(), zone).toInstant();
    }
    return bound instanceof Instant time ? time.plusMillis(isAfter ? 1 : 0) : null;
  }

  /**
   * Says whether each time is on the same side of a line as the start of its period. Between two
   * changes of the clocks, later times have later starts, so only the edges need a look.
   */
  private static boolean isBetweenPeriods(@Nullable Instant line, DatetimeField unit, ZoneId zone) {
    if (line == null) {
      return false;
    }
    ZoneRules rules = zone.getRules();
    return Stream.concat(
            Stream.of(line),
            Stream.of(rules.previousTransition(line.plusMillis(1)), rules.nextTransition(line))
                .filter(Objects::nonNull)
                .map(ZoneOffsetTransition::getInstant))
        .flatMap(edge -> Stream.of(edge, edge.minusMillis(1)))
        .allMatch(time -> time.isBefore(line) == start(time, unit, zone).isBefore(line));
  }

  private Instant start(Instant time) {
    return start(time, bucket.unit(), zone);
  }

  private static Instant start(Instant time, DatetimeField unit, ZoneId zone) {
    return unit.floor(time.atZone(zone)).toInstant();
  }
}
