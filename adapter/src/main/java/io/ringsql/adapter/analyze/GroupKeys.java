package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.builtin.BuiltIns;
import io.ringsql.adapter.parse.syntax.GroupSyntax;
import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.IdentifierNamespace;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * Adds the keys that a GROUP BY leaves unsaid: those of ALL, and those that a primary key fixes.
 */
final class GroupKeys {
  private static final Set<SqlKind> GROUPING_SETS =
      EnumSet.of(SqlKind.ROLLUP, SqlKind.CUBE, SqlKind.GROUPING_SETS);

  private static final Set<SqlKind> KEY_LISTS = EnumSet.of(SqlKind.ROW, SqlKind.GROUP_BY_DISTINCT);

  private final SqlValidator validator;
  private final SqlSelect select;

  GroupKeys(SqlValidator validator, SqlSelect select) {
    this.validator = validator;
    this.select = select;
  }

  /** Replaces ALL by each item of the select list that has no aggregate and no window. */
  void spellOutAll() {
    SqlNodeList written = requireNonNull(select.getGroup());
    if (!GroupSyntax.isAll(written)) {
      return;
    }
    SqlParserPos position = written.getParserPosition();
    SqlNodeList keys = new SqlNodeList(position);
    if (tables().anyMatch(table -> table.getValue().getRowType().getFieldNames().contains("all"))) {
      // As elsewhere, a word that only SQL reserves can name a column.
      keys.add(new SqlIdentifier("all", position));
      select.setGroupBy(keys);
      return;
    }
    List<SqlNode> items = select.getSelectList();
    for (int i = 0; i < items.size(); i++) {
      if (items.get(i) instanceof SqlIdentifier star && star.isStar()) {
        tables()
            .filter(table -> covers(star, table.getKey()))
            .forEach(table -> keys.addAll(columns(table.getKey(), table.getValue())));
      } else if (!spansRows(items.get(i))) {
        keys.add(SqlLiteral.createExactNumeric(Integer.toString(i + 1), position));
      }
    }
    select.setGroupBy(keys);
  }

  /** Checks the written keys. A column of JSON that a primary key fixes needs no comparing. */
  void refuseJson() {
    requireNonNull(select.getGroup()).forEach(this::refuseJson);
  }

  private void refuseJson(SqlNode key) {
    if (key.isA(GROUPING_SETS) || key.isA(KEY_LISTS)) {
      ((SqlCall) key).getOperandList().forEach(this::refuseJson);
    } else if (!(key instanceof SqlNodeList)) {
      JsonMatching.refuseJson(validator.deriveType(validator.getGroupScope(select), key));
    }
  }

  /**
   * A group of one primary key has one row of that table, so grouping by the table's other columns
   * too changes nothing. Adds those that the query may use. The written keys must be validated.
   */
  void addDependentColumns() {
    SqlNodeList keys = requireNonNull(select.getGroup());
    List<SqlNode> plain = new ArrayList<>();
    List<SqlIdentifier> inSets = new ArrayList<>();
    keys.forEach(key -> sortKey(key, plain, inSets));
    List<SqlIdentifier> dependent =
        tables()
            .filter(table -> hasPrimaryKey(plain, table.getKey(), table.getValue()))
            .flatMap(table -> columns(table.getKey(), table.getValue()).stream())
            .filter(column -> !has(plain, column) && !has(inSets, column))
            .toList();
    if (dependent.isEmpty()) {
      return;
    }
    List<SqlIdentifier> used = usedNames();
    for (SqlIdentifier column : dependent) {
      if (used.stream().anyMatch(name -> mayMean(name, column))) {
        validator.deriveType(validator.getGroupScope(select), column);
        keys.add(column);
      }
    }
  }

  /** Tells the keys of every group from the names that only some grouping sets have. */
  private static void sortKey(SqlNode key, List<SqlNode> plain, List<SqlIdentifier> inSets) {
    if (key.isA(GROUPING_SETS)) {
      addNames(key, true, inSets);
    } else if (key.isA(KEY_LISTS)) {
      ((SqlCall) key).getOperandList().forEach(part -> sortKey(part, plain, inSets));
    } else {
      plain.add(key);
    }
  }

  private boolean hasPrimaryKey(List<SqlNode> keys, String alias, SqlValidatorNamespace source) {
    SqlValidatorTable named = source instanceof IdentifierNamespace ? source.getTable() : null;
    Table table = named == null ? null : named.unwrap(Table.class);
    return table != null
        && BuiltIns.find(table).isEmpty()
        && !table.primaryKey().isEmpty()
        && table.partitionKey().stream()
            .noneMatch(column -> PartitionLimitClause.SPELLED_APART.contains(column.type()))
        && table.primaryKey().stream().allMatch(column -> has(keys, column(alias, column.name())));
  }

  /** Lists the names that are used after grouping, and some more. */
  private List<SqlIdentifier> usedNames() {
    List<SqlIdentifier> names = new ArrayList<>();
    addNames(select.getSelectList(), false, names);
    addNames(select.getHaving(), false, names);
    addNames(select.getWindowList(), false, names);
    addNames(select.getQualify(), false, names);
    addNames(select.getOrderList(), false, names);
    return names;
  }

  private static void addNames(
      @Nullable SqlNode node, boolean withAggregated, List<SqlIdentifier> names) {
    if (node instanceof SqlIdentifier name) {
      // The star of COUNT(*), or of a subquery, is none of this query's.
      if (!(withAggregated && name.isStar())) {
        names.add(name);
      }
    } else if (node instanceof SqlNodeList list) {
      list.forEach(item -> addNames(item, withAggregated, names));
    } else if (node instanceof SqlCall call && call.getKind() == SqlKind.AS) {
      addNames(call.operand(0), withAggregated, names);
    } else if (node instanceof SqlCall call && (withAggregated || !isAggregation(call))) {
      boolean ownRows = call.isA(SqlKind.QUERY) || call.getKind() == SqlKind.OVER;
      call.getOperandList().forEach(part -> addNames(part, withAggregated || ownRows, names));
    }
  }

  private static boolean isAggregation(SqlCall call) {
    return AggregateCalls.isAggregate(call)
        || call.getKind() == SqlKind.FILTER
        || call.getKind() == SqlKind.WITHIN_GROUP;
  }

  private static boolean spansRows(@Nullable SqlNode node) {
    if (node instanceof SqlNodeList list) {
      return list.stream().anyMatch(GroupKeys::spansRows);
    }
    return node instanceof SqlCall call
        && !call.isA(SqlKind.QUERY)
        && (call.getKind() == SqlKind.OVER
            || AggregateCalls.isAggregate(call)
            || call.getOperandList().stream().anyMatch(GroupKeys::spansRows));
  }

  private static boolean mayMean(SqlIdentifier name, SqlIdentifier column) {
    return name.isStar()
        ? covers(name, column.names.get(0))
        : name.names.get(0).equals(column.names.get(1))
            || Collections.indexOfSubList(name.names, column.names) >= 0;
  }

  private static boolean covers(SqlIdentifier star, String table) {
    return star.names.size() == 1 || star.names.get(star.names.size() - 2).equals(table);
  }

  private static boolean has(List<? extends SqlNode> keys, SqlIdentifier column) {
    return keys.stream().anyMatch(key -> column.equalsDeep(key, Litmus.IGNORE));
  }

  private Stream<Map.Entry<String, SqlValidatorNamespace>> tables() {
    return MergedColumns.tables(select.getFrom())
        .flatMap(
            table ->
                Stream.ofNullable(SqlValidatorUtil.alias(table))
                    .map(alias -> Map.entry(alias, requireNonNull(validator.getNamespace(table)))));
  }

  private List<SqlIdentifier> columns(String alias, SqlValidatorNamespace source) {
    return source.getRowType().getFieldNames().stream().map(name -> column(alias, name)).toList();
  }

  private SqlIdentifier column(String alias, String name) {
    return new SqlIdentifier(List.of(alias, name), select.getParserPosition());
  }
}
