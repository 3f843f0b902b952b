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
import org.jspecify.annotations.Nullable;

/** Drafts summaries of one table in one block of a query. */
public final class Drafter {
  /** What a summary groups by, in the order in which they are tried. */
  private enum Style {
    /** The query's expressions, and the day of each time that it bounds. */
    BY_DAY("day"),
    BY_HOUR("hour"),
    /** The columns in the query's expressions, and the day of each time that it bounds. */
    BY_COLUMNS("day"),
    /** The query's expressions, and each time that it bounds. */
    BY_INSTANT(null);

    private final @Nullable String period;

    Style(@Nullable String period) {
      this.period = period;
    }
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
    Stream<RelNode> sets =
        Trees.withSubqueries(query)
            .flatMap(rel -> Block.setsUnder(rel).stream())
            .map(Block::distinct);
    for (Block block : Stream.concat(Trees.withSubqueries(query), sets).map(Block::of).toList()) {
      for (Block.Input input : block.inputs()) {
        if (input.rel() instanceof TableRead read && read.table().equals(table)) {
          ExpressionSql sql = new ExpressionSql(input, constants);
          for (Style style : Style.values()) {
            new Drafter(block, sql, table, style).groups().ifPresent(drafts::add);
          }
          new Drafter(block, sql, table, Style.BY_DAY).copy().ifPresent(drafts::add);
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
    return Optional.of(new SummaryDraft(table, keys, columns, conditions, mayFail(), false))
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
    boolean isKept = mayFail() || (list == null && style != Style.BY_COLUMNS);
    Optional<String> text =
        sql.of(condition).filter(any -> isKept && !RexConstants.isFixed(condition));
    if (boundedTime(condition).isPresent()) {
      addKeyOfTime(boundedTime(condition).get());
    } else if (text.isPresent()) {
      conditions.add(condition.isA(SqlKind.OR) ? "(" + text.get() + ")" : text.get());
    } else {
      addKeysOf(list == null ? condition : list.subject());
    }
  }

  /** Says whether the query computes what could fail on the rows that its filters leave out. */
  private boolean mayFail() {
    return computed().anyMatch(each -> Trees.contains(each, Drafter::mayFail));
  }

  private static boolean mayFail(RexNode node) {
    if (!(node instanceof RexCall call) || RexConstants.isFixed(call)) {
      return false;
    } else if (call.isA(SqlKind.CAST)) {
      return !Widening.holds(call.getOperands().get(0).getType(), call.getType())
          && Domain.of(call.getType()) != Domain.TEXT
          && !Domain.of(call.getOperands().get(0).getType()).hasDate();
    }
    return switch (call.getOperator().getName()) {
      case "/", "%", "MOD" -> !RexConstants.isFixed(call.getOperands().get(1));
      case "LN", "LOG", "LOG10", "SQRT", "TO_NUMBER", "TO_DATE", "TO_TIMESTAMP" -> true;
      default -> false;
    };
  }

  private void addKeyOfTime(RexNode time) {
    Optional<String> text = sql.of(time);
    if (style.period == null
        || text.isEmpty()
        || TimeBucket.of(time) != null
        || Domain.of(time.getType()) == Domain.DATE) {
      addKeysOf(time);
    } else {
      keys.put(
          "DATE_TRUNC('%s', %s)".formatted(style.period, text.get()),
          nameOf(time) + "_" + style.period);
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
    TimeBucket bucket = TimeBucket.of(node);
    if (bucket != null && Domain.of(node.getType()) == Domain.TIMESTAMP) {
      // No column holds a timestamp without a zone.
      addKeyOfTime(Widening.strip(bucket.source()));
    } else if (text.isPresent() && Domain.of(node.getType()) != Domain.TIMESTAMP) {
      keys.putIfAbsent(text.get(), nameOf(node));
    } else if (boundedTime(node).isPresent()) {
      addKeyOfTime(boundedTime(node).get());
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
    ImmutableBitSet used =
        RelOptUtil.InputFinder.bits(Stream.concat(allConditions(), computed()).toList(), null);
    for (TableColumn column : table.columns()) {
      if (column.isKey() || used.get(input.offset() + table.columns().indexOf(column))) {
        columns.put(SqlNames.of(column.name()), column.name());
      }
    }
    return Optional.of(new SummaryDraft(table, keys, columns, conditions, false, true));
  }

  private void addPartitionKey(String text, RexNode subject) {
    keys.putIfAbsent(text, nameOf(subject));
    String operand = subject instanceof RexInputRef ? text : "(" + text + ")";
    // No partition key can be NULL or empty.
    conditions.add(
        operand + (Domain.of(subject.getType()) == Domain.TEXT ? " <> ''" : " IS NOT NULL"));
  }

  /** Returns what the query computes for each row that passes its filters. */
  private Stream<RexNode> computed() {
    Block.Grouping grouping = block.grouping();
    return grouping == null
        ? block.outputs().stream()
        : Stream.concat(
            grouping.keys().stream(), grouping.measures().stream().flatMap(Measure::operands));
  }

  private String nameOf(RexNode node) {
    TimeBucket bucket = TimeBucket.of(node);
    if (bucket != null) {
      return nameOf(bucket.source()) + "_" + bucket.unit();
    }
    RexNode bare = Widening.strip(node);
    if (bare instanceof RexInputRef field) {
      return sql.nameOf(field).orElseThrow();
    }
    int first = RelOptUtil.InputFinder.bits(bare).nextSetBit(0);
    String function = bare instanceof RexCall call ? call.getOperator().getName() : "";
    return (function.matches("\\w+") ? function : "computed")
        + (first < 0 ? "" : "_" + table.columns().get(first - input.offset()).name());
  }
}
