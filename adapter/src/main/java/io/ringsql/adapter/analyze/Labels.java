package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.ringsql.adapter.type.RingTypeFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnnestOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Names result columns as PostgreSQL does. */
final class Labels {
  /**
   * The label of an operator whose result goes by the name of its first operand. A label after this
   * one serves if the operand has none.
   */
  static final String OF_OPERAND = "$operand ";

  private static final Pattern GENERATED = Pattern.compile("EXPR\\$\\d+");

  /** Every name that Calcite makes up ends in a number. */
  private static final Pattern NUMBERED = Pattern.compile(".*\\d");

  private Labels() {}

  /** Replaces the names that Calcite made up, to number a column or to tell two apart. */
  static List<String> of(
      SqlValidator validator, SqlNode query, List<String> names, Set<String> writtenAliases) {
    List<SqlNode> items = selectItems(query);
    List<String> labels = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      if (writtenAliases.contains(name)) {
        labels.add(name);
      } else if (items.size() == names.size()) {
        SqlNode item = SqlUtil.stripAs(items.get(i));
        if (item instanceof SqlIdentifier column) {
          labels.add(ofColumn(validator, firstSelect(query), column, writtenAliases));
        } else {
          labels.add(GENERATED.matcher(name).matches() ? labelOf(item) : name);
        }
      } else {
        labels.add("column" + (i + 1));
      }
    }
    return labels;
  }

  /** In PostgreSQL's sessions, a subquery's column keeps its label, which may be another's too. */
  private static String ofColumn(
      SqlValidator validator,
      @Nullable SqlSelect select,
      SqlIdentifier column,
      Set<String> writtenAliases) {
    if (select == null
        || !((RingTypeFactory) validator.getTypeFactory()).isPostgres()
        || column.names.size() != 2
        || !NUMBERED.matcher(column.names.get(1)).matches()) {
      return labelOf(column);
    }
    SqlValidatorNamespace source = validator.getSelectScope(select).fullyQualify(column).namespace;
    SqlNode query = source == null ? null : SqlUtil.stripAs(source.resolve().getNode());
    if (source == null || query == null || !query.isA(SqlKind.QUERY)) {
      return labelOf(column);
    }
    List<String> names = source.getRowType().getFieldNames();
    int place = names.indexOf(column.names.get(1));
    return place < 0 ? labelOf(column) : of(validator, query, names, writtenAliases).get(place);
  }

  /**
   * Lets the query refer to a function's column by its label, as in {@code ORDER BY count}.
   *
   * @param castsToo whether {@code k::text} can be referred to as {@code k}
   */
  static void nameFunctionColumns(SqlNodeList items, boolean castsToo) {
    if (items.stream().anyMatch(item -> item instanceof SqlIdentifier name && name.isStar())) {
      return;
    }
    Multiset<String> labels = HashMultiset.create();
    items.forEach(item -> labels.add(labelOf(item)));
    items.replaceAll(
        item -> {
          String label = labelOf(item);
          boolean isFunction =
              item instanceof SqlCall
                  && item.getKind() != SqlKind.AS
                  && (castsToo || !isNamedByOperand(item));
          return isFunction && !label.equals(Construct.NO_LABEL) && labels.count(label) == 1
              ? SqlValidatorUtil.addAlias(item, label)
              : item;
        });
  }

  /** Names the columns of an UNNEST in FROM. Several of one name could not be told apart. */
  static List<String> ofUnnest(List<String> names) {
    boolean hasOne = names.stream().filter(GENERATED.asMatchPredicate()).count() == 1;
    return names.stream()
        .map(name -> hasOne && GENERATED.matcher(name).matches() ? "unnest" : name)
        .map(name -> name.equals(SqlUnnestOperator.ORDINALITY_COLUMN_NAME) ? "ordinality" : name)
        .toList();
  }

  private static boolean isNamedByOperand(SqlNode item) {
    return item instanceof SqlCall call
        && call.getOperator() instanceof Construct construct
        && construct.label().startsWith(OF_OPERAND);
  }

  private static String labelByOperand(SqlCall call, String otherwise) {
    SqlNode operand = call.operand(0);
    while (isNamedByOperand(operand) && !otherwise.isEmpty()) {
      operand = ((SqlCall) operand).operand(0);
    }
    String label = labelOf(operand);
    boolean isWeak = label.equals(Construct.NO_LABEL) || label.equals("case");
    return isWeak && !otherwise.isEmpty() ? otherwise : label;
  }

  private static List<SqlNode> selectItems(SqlNode query) {
    SqlSelect select = firstSelect(query);
    return select == null ? List.of() : select.getSelectList();
  }

  /** Returns the SELECT that names a query's columns, or null for VALUES. */
  private static @Nullable SqlSelect firstSelect(SqlNode query) {
    if (query instanceof SqlSelect select) {
      // A set operation with ORDER BY is wrapped in a SELECT * that has no place in the text.
      // Nor has the query that a write's RETURNING is planned as, but that one is of a table.
      boolean wrapper =
          select.getParserPosition().equals(SqlParserPos.ZERO)
              && select.getFrom() != null
              && SqlUtil.stripAs(select.getFrom()).isA(SqlKind.QUERY);
      return wrapper ? firstSelect(SqlUtil.stripAs(requireNonNull(select.getFrom()))) : select;
    } else if (query instanceof SqlWith with) {
      return firstSelect(with.body);
    }
    return query.isA(SqlKind.SET_QUERY) ? firstSelect(((SqlCall) query).operand(0)) : null;
  }

  private static String labelOf(SqlNode item) {
    if (item instanceof SqlIdentifier identifier) {
      String column = identifier.names.get(identifier.names.size() - 1);
      return column.isEmpty() || GENERATED.matcher(column).matches() ? Construct.NO_LABEL : column;
    }
    if (!(item instanceof SqlCall call)) {
      return Construct.NO_LABEL;
    }
    if (call.getOperator() instanceof Construct construct) {
      return isNamedByOperand(call)
          ? labelByOperand(call, construct.label().substring(OF_OPERAND.length()))
          : construct.label();
    }
    return switch (call.getKind()) {
      case OVER, FILTER, WITHIN_GROUP, WITHIN_DISTINCT, IGNORE_NULLS, RESPECT_NULLS ->
          labelOf(call.operand(0));
      case SCALAR_QUERY ->
          selectItems(call.operand(0)).stream()
              .findFirst()
              .map(Labels::labelOf)
              .orElse(Construct.NO_LABEL);
      case AS, DOT -> labelOf(call.operand(1));
      case EXISTS, ROW, ARRAY_QUERY_CONSTRUCTOR ->
          call.getOperator().getName().toLowerCase(Locale.ROOT);
      default ->
          call.getOperator() instanceof SqlFunction function
              ? function
                  .getName()
                  .toLowerCase(Locale.ROOT)
                  .replaceFirst("_(null|absent)_on_null", "")
              : Construct.NO_LABEL;
    };
  }
}
