package io.ringsql.adapter.analyze;

import io.ringsql.adapter.parse.syntax.PostgresSyntax;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.function.CatalogFunctions;
import io.ringsql.adapter.type.value.Durations;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.ForeignType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Gives a meaning to names that have none in standard SQL. {@code site.zip} is a field of the
 * column {@code site}, unless a table has that name. {@code NaN}, {@code Infinity} and {@code
 * P1DT2H} are constants, unless a column has theirs, and so is PostgreSQL's {@code user}. A table's
 * name can also be {@linkplain WholeRows its row}.
 */
final class BareWords extends ScopeShuttle {
  private final SqlValidatorScope scope;
  private final SqlNameMatcher matcher;
  private final RingTypeFactory types;
  private final Set<String> aliases = new HashSet<>();

  BareWords(SqlValidatorScope scope, RingTypeFactory types) {
    this.scope = scope;
    this.matcher = scope.getValidator().getCatalogReader().nameMatcher();
    this.types = types;
  }

  void resolveIn(SqlSelect select) {
    // The validator already holds this list, and one that is only a star may be immutable.
    SqlNodeList items = select.getSelectList();
    if (resolve(items) instanceof SqlNodeList resolved && !resolved.equals(items)) {
      items.clear();
      items.addAll(resolved);
    }
    if (items.stream().anyMatch(BareWords::isFields)) {
      List<SqlNode> spread = items.stream().flatMap(this::spread).toList();
      items.clear();
      items.addAll(spread);
    }
    items.stream()
        .filter(item -> item.getKind() == SqlKind.AS)
        .forEach(item -> aliases.add(SqlValidatorUtil.alias(item, 0)));
    resolveClauses(select);
    select.setOrderBy((SqlNodeList) resolve(select.getOrderList()));
  }

  private static boolean isFields(SqlNode item) {
    return item instanceof SqlCall call && call.getOperator().equals(PostgresSyntax.FIELDS);
  }

  /** Returns an item of a select list as it is, or for {@code (row).*} one for each field. */
  private Stream<SqlNode> spread(SqlNode item) {
    if (!isFields(item)) {
      return Stream.of(item);
    }
    SqlNode row = ((SqlCall) item).operand(0);
    SqlParserPos position = item.getParserPosition();
    if (row instanceof SqlIdentifier name && name.isSimple() && !isColumn(name)) {
      return Stream.of(name.plusStar());
    }
    RelDataType type = scope.getValidator().deriveType(scope, row);
    if (!type.isStruct()) {
      throw Errors.at(
          item,
          SqlState.WRONG_OBJECT_TYPE.error(
              "Only a row has fields, not %s", RingTypeFactory.nameOf(type)));
    }
    return type.getFieldNames().stream()
        .map(
            field ->
                SqlValidatorUtil.addAlias(
                    SqlStdOperatorTable.DOT.createCall(
                        position, row, new SqlIdentifier(field, position)),
                    field));
  }

  @Override
  public SqlNode visit(SqlIdentifier name) {
    if (name.isStar()) {
      return name;
    } else if (name.isSimple()) {
      SqlNode constant = name.isComponentQuoted(0) ? null : constant(name);
      return constant == null || isColumn(name) || aliases.contains(name.getSimple())
          ? name
          : constant;
    }
    SqlIdentifier first = name.getComponent(0);
    if (isTable(first.names) || isTable(name.names.subList(0, 2)) || !isColumn(first)) {
      return name;
    }
    List<String> path = new ArrayList<>(scope.fullyQualify(first).identifier.names);
    path.addAll(name.names.subList(1, name.names.size()));
    return new SqlIdentifier(path, name.getParserPosition());
  }

  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    SqlNode resolved = super.visit(call);
    return resolved instanceof SqlCall function && WholeRows.areTakenBy(function)
        ? WholeRows.spellOut(function, this::wholeRow)
        : resolved;
  }

  private SqlNode wholeRow(SqlNode operand) {
    if (operand instanceof SqlIdentifier name
        && (WholeRows.isStarOfTable(name) || (name.isSimple() && !isColumn(name)))) {
      SqlIdentifier table = name.getComponent(0);
      SqlValidatorScope.ResolvedImpl found = tables(table.names);
      return found.count() == 1 ? WholeRows.of(table, found.only()) : operand;
    }
    return operand;
  }

  private @Nullable SqlNode constant(SqlIdentifier name) {
    String word = name.getSimple();
    if (word.equals("user") && types.isPostgres()) {
      return FunctionCalls.labelled(
          CatalogFunctions.PREFIX + word, word, name.getParserPosition(), List.of());
    } else if (word.equals("nan") || word.equals("infinity")) {
      return CastCalls.castOfText(word, types.typeFor(Domain.DOUBLE, true), name);
    }
    return word.startsWith("p") && Durations.isIsoWord(word)
        ? CastCalls.castOfText(
            word.toUpperCase(Locale.ROOT), types.columnType(ForeignType.DURATION, true), name)
        : null;
  }

  private boolean isColumn(SqlIdentifier name) {
    return !scope.findQualifyingTableNames(name.getSimple(), name, matcher).isEmpty();
  }

  private boolean isTable(List<String> names) {
    return tables(names).count() > 0;
  }

  private SqlValidatorScope.ResolvedImpl tables(List<String> names) {
    SqlValidatorScope.ResolvedImpl found = new SqlValidatorScope.ResolvedImpl();
    scope.resolve(names, matcher, /* deep= */ false, found);
    return found;
  }
}
