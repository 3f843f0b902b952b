package io.ringsql.adapter.plan.summary;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.ringsql.adapter.analyze.algebra.Coercion;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.analyze.algebra.Widening;
import io.ringsql.adapter.type.Casts;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to answer a query's block from a summary, whose inputs are paired with some of the
 * query's. Until the plan is built, expressions number the query's fields first, and the summary's
 * columns after them.
 */
final class Match {
  private final RelNode original;
  private final Block query;
  private final Candidate candidate;
  private final Block defined;

  /** For each input of the definition, the query's input that is the same. */
  private final List<Block.Input> paired;

  private final Sameness sameness;
  private final RexBuilder builder;

  /** Whether the summary takes the right side of a LEFT JOIN, where a row may be all NULL. */
  private final boolean isPadded;

  private final Substitution rows;

  Match(
      RelNode original,
      Block query,
      Candidate candidate,
      List<Block.Input> paired,
      Sameness sameness) {
    this.original = original;
    this.query = query;
    this.candidate = candidate;
    this.defined = candidate.block();
    this.paired = paired;
    this.sameness = sameness;
    this.builder = sameness.builder();
    this.isPadded = paired.size() == 1 && paired.get(0).outerConditions() != null;
    this.rows = new Substitution(sameness);
  }

  /** Returns a plan with the original's rows, or null. */
  @Nullable RelNode rewrite() {
    Block.Grouping wanted = query.grouping();
    Block.Grouping held = defined.grouping();
    if ((held != null && wanted == null) || !joinsAlike() || !holdsAllRows()) {
      return null;
    }
    describeColumns();
    NewFrom from = from();
    if (from == null) {
      return null;
    } else if (wanted == null) {
      List<RexNode> outputs = Substitution.all(query.outputs(), rows::apply);
      return outputs == null ? null : from.project(outputs, original.getRowType());
    }
    RelNode sameGroups = held == null ? null : fromSameGroups(wanted, held, from);
    return sameGroups == null ? regrouped(wanted, held, from) : sameGroups;
  }

  private boolean joinsAlike() {
    return isPadded
        || IntStream.range(0, paired.size())
            .allMatch(
                i -> {
                  List<RexNode> on = paired.get(i).outerConditions();
                  List<RexNode> definedOn = defined.inputs().get(i).outerConditions();
                  return on == null
                      ? definedOn == null
                      : definedOn != null && sameness.ofAll(on, inQuery(definedOn));
                });
  }

  private boolean holdsAllRows() {
    return inQuery(defined.conditions()).stream()
        .allMatch(each -> sameness.follows(each, ownConditions()));
  }

  /** Returns the query's conditions that choose among the rows of the paired inputs. */
  private List<RexNode> ownConditions() {
    return isPadded ? requireNonNull(paired.get(0).outerConditions()) : query.conditions();
  }

  private void describeColumns() {
    ImmutableBitSet replaced = ImmutableBitSet.union(Lists.transform(paired, Block.Input::fields));
    rows.orElse(
        node -> node instanceof RexInputRef field && !replaced.get(field.getIndex()) ? node : null);
    Block.Grouping held = defined.grouping();
    columns()
        .forEach(
            (value, output) -> {
              if (held == null) {
                describe(inQuery(output), value, false);
              } else if (output instanceof RexInputRef field
                  && field.getIndex() < held.keys().size()
                  && held.isSimple()) {
                describe(inQuery(held.keys().get(field.getIndex())), value, true);
              }
            });
  }

  private void describe(RexNode expression, RexNode value, boolean isKey) {
    if (isPadded && !keepsNull(expression)) {
      return;
    } else if (isKey) {
      rows.addKey(expression, value);
    } else {
      rows.add(expression, value);
    }
    TimeBucket bucket = TimeBucket.of(expression);
    if (bucket != null && bucket.isStart()) {
      rows.orElse(new BucketColumn(bucket, value, candidate.summary().zone(), sameness)::restate);
    }
  }

  /** Returns the summary's columns that kept their types, each with the output that it stores. */
  private Map<RexNode, RexNode> columns() {
    Map<RexNode, RexNode> columns = new LinkedHashMap<>();
    for (RelDataTypeField column : candidate.rowType().getFieldList()) {
      RexNode output = defined.outputs().get(column.getIndex());
      if (Casts.isUnchanged(column.getType(), output.getType())) {
        columns.put(new RexInputRef(query.width() + column.getIndex(), column.getType()), output);
      }
    }
    return columns;
  }

  private static boolean keepsNull(RexNode expression) {
    TimeBucket bucket = TimeBucket.of(expression);
    return bucket == null
        ? Widening.strip(expression) instanceof RexInputRef
        : keepsNull(bucket.time());
  }

  /** Returns the query's FROM and WHERE, with the summary in place of the paired inputs. */
  private @Nullable NewFrom from() {
    List<Block.Input> inputs = new ArrayList<>();
    boolean isPlaced = false;
    for (Block.Input input : query.inputs()) {
      boolean isPaired = paired.contains(input);
      if (isPaired && isPlaced) {
        continue;
      }
      List<RexNode> on = isPaired && !isPadded ? null : input.outerConditions();
      List<RexNode> restated = on == null ? null : restated(on, isPaired);
      if (on != null && restated == null) {
        return null;
      }
      inputs.add(
          isPaired
              ? new Block.Input(candidate.rows().get(), query.width(), restated)
              : new Block.Input(input.rel(), input.offset(), restated));
      isPlaced |= isPaired;
    }
    List<RexNode> conditions = restated(query.conditions(), !isPadded);
    return conditions == null ? null : new NewFrom(inputs, conditions);
  }

  /**
   * A condition that the summary has already applied is kept if it can be, as it may name a key.
   */
  private @Nullable List<RexNode> restated(List<RexNode> conditions, boolean mayBeApplied) {
    List<RexNode> restated = new ArrayList<>();
    for (RexNode condition : conditions) {
      RexNode result = rows.apply(condition);
      if (result != null) {
        restated.add(result);
      } else if (!mayBeApplied || !sameness.follows(condition, inQuery(defined.conditions()))) {
        return null;
      }
    }
    return restated;
  }

  /**
   * Takes each row of the summary as a group of the query. That serves any aggregate function, and
   * any expression over them.
   */
  private @Nullable RelNode fromSameGroups(
      Block.Grouping wanted, Block.Grouping held, NewFrom from) {
    List<RexNode> heldKeys = inQuery(held.keys());
    boolean areSame =
        (wanted.isSimple() && held.isSimple() && !heldKeys.isEmpty())
            ? heldKeys.stream().allMatch(key -> sameness.isAmong(key, wanted.keys()))
                && wanted.keys().stream()
                    .allMatch(key -> sameness.isAmong(key, heldKeys) || rows.apply(key) != null)
            : from.conditions().isEmpty()
                && wanted.sets().equals(held.sets())
                && sameness.ofAll(wanted.keys(), heldKeys);
    if (!areSame || paired.size() < query.inputs().size()) {
      return null;
    }
    int keyCount = wanted.isSimple() ? wanted.keys().size() : 0;
    Substitution groups = new Substitution(sameness);
    groups.orElse(
        node ->
            node instanceof RexInputRef field && field.getIndex() < keyCount
                ? rows.apply(wanted.keys().get(field.getIndex()))
                : null);
    Substitution heldAsWanted = groupsInQuery(wanted, held);
    columns()
        .forEach(
            (value, output) -> {
              RexNode expression = heldAsWanted.apply(output);
              if (expression != null) {
                groups.add(expression, value);
              }
            });
    List<RexNode> applied = Substitution.all(held.having(), heldAsWanted::apply);
    if (applied == null
        || !applied.stream().allMatch(each -> sameness.follows(each, wanted.having()))) {
      return null;
    }
    List<RexNode> having =
        Substitution.all(
            wanted.having().stream().filter(each -> !sameness.isAmong(each, applied)).toList(),
            groups::apply);
    List<RexNode> outputs = Substitution.all(query.outputs(), groups::apply);
    return having == null || outputs == null
        ? null
        : from.and(having).project(outputs, original.getRowType());
  }

  /** Returns what restates the definition's keys and measures as the query's. */
  private Substitution groupsInQuery(Block.Grouping wanted, Block.Grouping held) {
    Substitution groups = new Substitution(sameness);
    groups.orElse(
        node -> {
          if (!(node instanceof RexInputRef field)) {
            return null;
          }
          int measure = field.getIndex() - held.keys().size();
          int place =
              measure < 0
                  ? Iterables.indexOf(
                      wanted.keys(),
                      key -> sameness.of(key, inQuery(held.keys().get(field.getIndex()))))
                  : Iterables.indexOf(
                      wanted.measures(),
                      each -> sameness.ofMeasures(each, inQuery(held.measures().get(measure))));
          return place < 0
              ? null
              : new RexInputRef(place + (measure < 0 ? 0 : wanted.keys().size()), field.getType());
        });
    return groups;
  }

  /** Groups the summary's rows. Those of one that has no groups of its own are plain rows. */
  private @Nullable RelNode regrouped(
      Block.Grouping wanted, Block.@Nullable Grouping held, NewFrom from) {
    // Without keys, a summary has a row even for an empty table.
    boolean isTotal = held != null && held.keys().isEmpty();
    List<RexNode> keys = Substitution.all(wanted.keys(), rows::apply);
    if (keys == null
        || (held != null && (!held.isSimple() || !held.having().isEmpty()))
        || (isTotal && (!keys.isEmpty() || paired.size() < query.inputs().size()))) {
      return null;
    }
    Rollup rollup = new Rollup(sameness, rows, keys, wanted.sets());
    List<Rollup.Stored> stored = held == null ? List.of() : storedMeasures(held);
    RexNode weight = isTotal ? null : weight(stored);
    List<Rollup.Stored> parts = combinable(stored);
    for (Measure measure : wanted.measures()) {
      boolean asItIs = held == null || (measure.ignoresRepeats() && !isTotal);
      if (!(asItIs && rollup.addAsItIs(measure))
          && (held == null || !rollup.addFromParts(measure, parts, weight))) {
        return null;
      }
    }
    RelNode grouped = rollup.aggregate(from.project(rollup.fields(), null));
    List<RexNode> results = rollup.results(grouped);
    UnaryOperator<RexNode> overResults =
        each ->
            Trees.replaceFields(
                each,
                field -> Coercion.to(field.getType(), results.get(field.getIndex()), builder));
    return new NewFrom(
            List.of(new Block.Input(grouped, 0, null)),
            wanted.having().stream().map(overResults).toList())
        .project(query.outputs().stream().map(overResults).toList(), original.getRowType());
  }

  private List<Rollup.Stored> storedMeasures(Block.Grouping held) {
    List<Rollup.Stored> stored = new ArrayList<>();
    columns()
        .forEach(
            (value, output) -> {
              if (output instanceof RexInputRef field && field.getIndex() >= held.keys().size()) {
                Measure measure = held.measures().get(field.getIndex() - held.keys().size());
                stored.add(new Rollup.Stored(inQuery(measure), value));
              }
            });
    return stored;
  }

  /** Returns how many of the query's rows a row of its new FROM stands for, if that is stored. */
  private @Nullable RexNode weight(List<Rollup.Stored> stored) {
    return stored.stream()
        .filter(each -> each.measure().countsRows())
        .map(
            each ->
                isPadded
                    ? builder.makeCall(
                        SqlStdOperatorTable.COALESCE,
                        each.value(),
                        builder.makeBigintLiteral(BigDecimal.ONE))
                    : each.value())
        .findFirst()
        .orElse(null);
  }

  /** Returns the measures that can be combined. COUNT(*) also counts a column without NULLs. */
  private List<Rollup.Stored> combinable(List<Rollup.Stored> stored) {
    List<Rollup.Stored> parts = new ArrayList<>();
    for (Rollup.Stored each : stored) {
      Measure measure = each.measure();
      // The summary has not seen the row of NULLs that an outer join adds.
      if (!isPadded || measure.arguments().stream().anyMatch(Match::keepsNull)) {
        parts.add(each);
      }
      if (measure.countsRows()) {
        for (RexNode field : fieldsWithoutNulls()) {
          Measure count = new Measure(measure.call(), List.of(field), null, List.of());
          parts.add(new Rollup.Stored(count, each.value()));
        }
      }
    }
    return parts;
  }

  private List<RexNode> fieldsWithoutNulls() {
    return paired.stream()
        .filter(input -> isPadded || input.outerConditions() == null)
        .flatMap(
            input ->
                input.rel().getRowType().getFieldList().stream()
                    .filter(field -> !field.getType().isNullable())
                    .<RexNode>map(
                        field ->
                            new RexInputRef(input.offset() + field.getIndex(), field.getType())))
        .toList();
  }

  private Measure inQuery(Measure measure) {
    return requireNonNull(measure.map(this::inQuery));
  }

  private List<RexNode> inQuery(List<RexNode> expressions) {
    return expressions.stream().map(this::inQuery).toList();
  }

  /** Points an expression of the definition at the query's fields. */
  private RexNode inQuery(RexNode expression) {
    return Trees.moveFields(
        expression,
        field -> {
          int input = Iterables.indexOf(defined.inputs(), each -> each.fields().get(field));
          return paired.get(input).offset() + field - defined.inputs().get(input).offset();
        });
  }
}
