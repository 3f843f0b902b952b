package io.ringsql.adapter.dialect;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Names result columns as PostgreSQL does. */
final class Labels {
  /** The label of an operator whose result goes by the name of its first operand. */
  static final String OF_OPERAND = "";

  private static final Pattern GENERATED = Pattern.compile("EXPR\\$\\d+");

  private Labels() {}

  /** Replaces the names that Calcite made up, to number a column or to tell two apart. */
  static List<String> of(SqlNode query, List<String> names, Set<String> writtenAliases) {
    List<SqlNode> items = selectItems(query);
    List<String> labels = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      if (writtenAliases.contains(name)) {
        labels.add(name);
      } else if (items.size() == names.size()) {
        labels.add(labelOf(SqlUtil.stripAs(items.get(i)), name));
      } else {
        labels.add("column" + (i + 1));
      }
    }
    return labels;
  }

  private static List<SqlNode> selectItems(SqlNode query) {
    if (query instanceof SqlSelect select) {
      List<SqlNode> items = select.getSelectList();
      // A set operation with ORDER BY is wrapped in a SELECT * that has no place in the text.
      boolean wrapper =
          select.getParserPosition().equals(SqlParserPos.ZERO) && select.getFrom() != null;
      return wrapper ? selectItems(SqlUtil.stripAs(requireNonNull(select.getFrom()))) : items;
    } else if (query instanceof SqlWith with) {
      return selectItems(with.body);
    }
    return query.isA(SqlKind.SET_QUERY) ? selectItems(((SqlCall) query).operand(0)) : List.of();
  }

  private static String labelOf(SqlNode item, String name) {
    if (item instanceof SqlIdentifier identifier) {
      String column = identifier.names.get(identifier.names.size() - 1);
      return GENERATED.matcher(column).matches() ? Construct.NO_LABEL : column;
    } else if (!GENERATED.matcher(name).matches()) {
      return name;
    } else if (!(item instanceof SqlCall call)) {
      return Construct.NO_LABEL;
    } else if (call.getOperator() instanceof Construct construct) {
      return construct.label().equals(OF_OPERAND)
          ? labelOf(call.operand(0), name)
          : construct.label();
    } else {
      return switch (call.getKind()) {
        case OVER, FILTER, WITHIN_GROUP, WITHIN_DISTINCT, IGNORE_NULLS, RESPECT_NULLS ->
            labelOf(call.operand(0), name);
        case SCALAR_QUERY ->
            selectItems(call.operand(0)).stream()
                .findFirst()
                .map(first -> labelOf(first, name))
                .orElse(Construct.NO_LABEL);
        case AS -> labelOf(call.operand(1), name);
        case IN, NOT_IN, SOME, ALL -> Construct.NO_LABEL;
        default -> call.getOperator().getName().toLowerCase(Locale.ROOT);
      };
    }
  }
}
