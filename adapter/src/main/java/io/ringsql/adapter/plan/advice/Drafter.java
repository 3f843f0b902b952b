package io.ringsql.adapter.plan.advice;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import io.ringsql.adapter.analyze.algebra.RexConstants;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.analyze.algebra.Widening;
import io.ringsql.adapter.plan.guard.SqlNames;
import io.ringsql.adapter.plan.summary.Block;
import io.ringsql.adapter.plan.summary.Measure;
import io.ringsql.adapter.plan.summary.TimeBucket;
import io.ringsql.adapter.plan.summary.ValueList;
import io.ringsql.adapter.type.Domain;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Drafts summaries of one table in one block of a query. */
public final class Drafter {
  /** How much of a query's own expressions a summary repeats. Less makes it larger. */
  private enum Style {
    /** A range of times becomes a range of days, so that other ranges are served too. */
    BY_DAY,
    AS_WRITTEN,
    BY_COLUMNS
  }

  private final Block block;
  private final Block.Input input;
  private final Table table;
  private final ExpressionSql sql;
  private final Style style;
  private final Map<String, String> keys = new LinkedHashMap<>();
  private final Map<String, String> columns = new LinkedHashMap<>();
  private final Set<String> conditions = new LinkedHashSet<>();

  private Drafter(Block block, ExpressionSql sql, Table table, Style style) {
    this.block = block;
    this.input = sql.table();
    this.table = table;
    this.sql = sql;
    this.style = style;
  }

  /**
   * Returns summaries that might spare a query its scan of a table, the most useful first.
   *
   * @param constants see {@link ExpressionSql}
   */
  public static List<SummaryDraft> draftsFor(
      RelNode query, Table table, Function<RexNode, Optional<String>> constants) {
    Set<SummaryDraft> drafts = new LinkedHashSet<>();
    for (Block block : Trees.withSubqueries(query).map(Block::of).toList()) {
      for (Block.Input input : block.inputs()) {
        if (input.rel() instanceof TableRead read && read.table().equals(table)) {
          ExpressionSql sql = new ExpressionSql(input, constants);
          for (Style style : Style.values()) {
            new Drafter(block, sql, table, style).groups().ifPresent(drafts::add);
          }
          new Drafter(block, sql, table, Style.AS_WRITTEN).copy().ifPresent(drafts::add);
        }
      }
    }
    return drafts.stream().sorted(Comparator.comparing(SummaryDraft::isCopy)).toList();
  }

  private Optional<SummaryDraft> groups() {
    Block.Grouping grouping = block.grouping();
    if (grouping == null) {
      return Optional.empty();
    }
    grouping.keys().forEach(this::addKeysOf);
    for (RexNode condition : ownConditions()) {
      addCondition(condition);
    }
    allConditions().filter(each -> !ownConditions().contains(each)).forEach(this::addKeysOf);
    columns.put("COUNT(*)", "row_count");
    boolean isWhole = grouping.measures().stream().allMatch(this::addMeasure);
    // With a group for each row, it would only be a second table to scan.
    boolean isSmaller =
        !table.primaryKey().stream().allMatch(key -> keys.containsKey(SqlNames.of(key.name())));
    return Optional.of(new SummaryDraft(table, keys, columns, conditions, false))
        .filter(any -> isWhole && isSmaller);
  }

  private List<RexNode> ownConditions() {
    return requireNonNullElse(input.outerConditions(), block.conditions());
  }

  private Stream<RexNode> allConditions() {
    return Stream.concat(
        block.conditions().stream(),
        block.inputs().stream()
            .flatMap(
                each -> requireNonNullElse(each.outerConditions(), List.<RexNode>of()).stream()));
  }

  /** A dashboard's filters change their values, so a summary groups by what they test. */
  private void addCondition(RexNode condition) {
    ValueList list = ValueList.of(condition);
    Optional<RexNode> time = boundedTime(condition).filter(any -> style != Style.AS_WRITTEN);
    Optional<String> fixed = sql.of(condition).filter(any -> style != Style.BY_COLUMNS);
    if (list != null) {
      addKeysOf(list.subject());
    } else if (time.isPresent() && Domain.of(time.get().getType()) == Domain.DATE) {
      addKeysOf(time.get());
    } else if (time.isPresent() && TimeBucket.of(time.get()) == null) {
      sql.of(time.get())
          .ifPresent(
              text -> keys.put("DATE_TRUNC('day', " + text + ")", nameOf(time.get()) + "_day"));
    } else if (time.isEmpty() && fixed.isPresent() && !RexConstants.isFixed(condition)) {
      conditions.add(condition.isA(SqlKind.OR) ? "(" + fixed.get() + ")" : fixed.get());
    } else {
      addKeysOf(time.orElse(condition));
    }
  }

  private static Optional<RexNode> boundedTime(RexNode condition) {
    if (!condition.isA(SqlKind.ORDER_COMPARISON)) {
      return Optional.empty();
    }
    List<RexNode> sides = ((RexCall) condition).getOperands();
    return sides.stream()
        .filter(
            side -> sides.stream().anyMatch(RexConstants::isFixed) && !RexConstants.isFixed(side))
        .map(Widening::strip)
        .filter(side -> Domain.of(side.getType()).hasDate())
        .findFirst();
  }

  /** Groups by the largest parts of an expression that are the table's alone. */
  private void addKeysOf(RexNode expression) {
    RexNode node = Widening.strip(expression);
    if (RexConstants.isFixed(node)) {
      return;
    }
    boolean isKept =
        node instanceof RexInputRef
            || TimeBucket.of(node) != null
            || (style != Style.BY_COLUMNS && !node.isA(SqlKind.ROW));
    Optional<String> text = sql.of(node).filter(any -> isKept);
    if (text.isPresent()) {
      keys.putIfAbsent(text.get(), nameOf(node));
    } else if (node instanceof RexCall call) {
      call.getOperands().forEach(this::addKeysOf);
    } else if (node instanceof RexFieldAccess access) {
      addKeysOf(access.getReferenceExpr());
    }
  }

  private boolean addMeasure(Measure measure) {
    RexNode filter = measure.filter();
    RexNode argument = Iterables.getFirst(measure.arguments(), null);
    Optional<String> operand = argument == null ? Optional.of("*") : sql.of(argument);
    if (measure.parts().isEmpty() || operand.isEmpty()) {
      measure.operands().forEach(this::addKeysOf);
      return measure.ignoresRepeats() || !measure.parts().isEmpty();
    }
    // Calcite puts IS TRUE around a filter, and would do so again.
    Optional<String> clause =
        Optional.ofNullable(filter)
            .map(test -> test.isA(SqlKind.IS_TRUE) ? ((RexCall) test).getOperands().get(0) : test)
            .flatMap(sql::of)
            .map(test -> " FILTER (WHERE " + test + ")");
    if (filter != null && clause.isEmpty()) {
      addKeysOf(filter);
    }
    for (SqlKind part : measure.parts()) {
      columns.putIfAbsent(
          part + "(" + operand.get() + ")" + clause.orElse(""),
          (argument == null ? "row_count" : part + "_" + nameOf(argument))
              + (clause.isPresent() ? "_filtered" : ""));
    }
    return true;
  }

  private Optional<SummaryDraft> copy() {
    for (RexNode condition : ownConditions()) {
      ValueList list = ValueList.of(condition);
      if (list != null) {
        RexNode subject = Widening.strip(list.subject());
        sql.of(subject).ifPresent(text -> addPartitionKey(text, subject));
      }
    }
    // A partition that has only static values shows a row with NULLs in its key.
    if (keys.isEmpty() || table.hasHiddenKey() || table.hasStatics()) {
      return Optional.empty();
    }
    ImmutableBitSet used = RelOptUtil.InputFinder.bits(usedExpressions().toList(), null);
    for (TableColumn column : table.columns()) {
      if (column.isKey() || used.get(input.offset() + table.columns().indexOf(column))) {
        columns.put(SqlNames.of(column.name()), column.name());
      }
    }
    return Optional.of(new SummaryDraft(table, keys, columns, conditions, true));
  }

  private void addPartitionKey(String text, RexNode subject) {
    keys.putIfAbsent(text, nameOf(subject));
    String operand = subject instanceof RexInputRef ? text : "(" + text + ")";
    // No partition key can be NULL or empty.
    conditions.add(
        operand + (Domain.of(subject.getType()) == Domain.TEXT ? " <> ''" : " IS NOT NULL"));
  }

  private Stream<RexNode> usedExpressions() {
    Block.Grouping grouping = block.grouping();
    return Stream.concat(
        allConditions(),
        grouping == null
            ? block.outputs().stream()
            : Stream.concat(
                grouping.keys().stream(), grouping.measures().stream().flatMap(Measure::operands)));
  }

  private String nameOf(RexNode node) {
    TimeBucket bucket = TimeBucket.of(node);
    if (bucket != null) {
      return nameOf(bucket.time()) + "_" + bucket.unit();
    }
    RexNode bare = Widening.strip(node);
    if (bare instanceof RexInputRef field) {
      return sql.nameOf(field).orElseThrow();
    }
    int first = RelOptUtil.InputFinder.bits(bare).nextSetBit(0);
    String function = bare instanceof RexCall call ? call.getOperator().getName() : "";
    return (function.matches("\\w+") ? function : "of")
        + (first < 0 ? "" : "_" + table.columns().get(first - input.offset()).name());
  }
}
