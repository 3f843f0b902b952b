package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.algebra.CellFunction;
import io.ringsql.adapter.parse.syntax.PostgresSyntax;
import io.ringsql.adapter.session.settings.NearMisses;
import io.ringsql.adapter.type.function.ArrayFunctions;
import io.ringsql.adapter.type.function.DatetimeField;
import io.ringsql.adapter.type.function.FunctionNames;
import io.ringsql.adapter.type.function.Library;
import io.ringsql.adapter.type.function.Routine;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlJdbcDataTypeName;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Maps the many ways to write a function or an operator onto the routines of the library. */
final class FunctionCalls {
  private static final Set<SqlKind> OPERATORS =
      EnumSet.of(
          SqlKind.PLUS,
          SqlKind.MINUS,
          SqlKind.TIMES,
          SqlKind.DIVIDE,
          SqlKind.MOD,
          SqlKind.MINUS_PREFIX,
          SqlKind.ITEM,
          SqlKind.ARRAY_VALUE_CONSTRUCTOR,
          SqlKind.MAP_VALUE_CONSTRUCTOR,
          SqlKind.MULTISET_VALUE_CONSTRUCTOR);

  /** The operators that are another spelling of a function. */
  private static final Map<String, String> FUNCTIONS_BY_SYMBOL =
      Map.of(
          "|",
          "BITOR",
          "#",
          "BITXOR",
          "?",
          "JSONB_EXISTS",
          "?|",
          "JSONB_EXISTS_ANY",
          "?&",
          "JSONB_EXISTS_ALL");

  private static final Pattern JDBC_ESCAPE = Pattern.compile("\\{FN (.*)}");

  /** Gives its first operand the type that it has in common with the second. */
  private static final Construct WIDEN =
      new Construct(
          "WIDEN",
          (builder, operands) ->
              builder.coerce(
                  operands.get(0),
                  builder
                      .types()
                      .commonType(
                          "A value and its default",
                          operands.get(0).getType(),
                          operands.get(1).getType())));

  private final CastCalls casts;
  private final DatetimeCalls datetimes;
  private final CqlCalls cql;
  private final UnaryOperator<SqlNode> normalizer;

  FunctionCalls(CastCalls casts, UnaryOperator<SqlNode> normalizer) {
    this.casts = casts;
    this.datetimes = new DatetimeCalls(normalizer);
    this.cql = new CqlCalls(normalizer);
    this.normalizer = normalizer;
  }

  CastCalls casts() {
    return casts;
  }

  /** Calls a routine on operands that are already normalized. */
  static SqlNode routine(String name, SqlParserPos position, List<SqlNode> operands) {
    return labelled(name, name, position, operands);
  }

  static SqlNode labelled(
      String name, String label, SqlParserPos position, List<SqlNode> operands) {
    return labelled(requireNonNull(Library.find(name)), label, position, operands);
  }

  static SqlNode labelled(
      Routine routine, String label, SqlParserPos position, List<SqlNode> operands) {
    return new Construct(
            routine.getName(),
            label.toLowerCase(Locale.ROOT),
            (builder, inputs) -> builder.apply(routine, routine, inputs))
        .createCall(position, operands);
  }

  /** Returns null for a call that is Calcite's to validate. */
  @Nullable SqlNode normalize(SqlCall call) {
    SqlOperator operator = call.getOperator();
    String name = operator.getName().toUpperCase(Locale.ROOT);
    SqlNode special = datetimes.normalize(name, call);
    special = special == null ? cql.normalize(name, call) : special;
    if (special != null || operator instanceof Construct) {
      return special;
    }
    Matcher escape = JDBC_ESCAPE.matcher(name);
    if (escape.matches()) {
      return jdbcEscape(escape.group(1), call);
    } else if (call.getKind() == SqlKind.CAST || call.getKind() == SqlKind.SAFE_CAST) {
      return casts.cast(call, normalizer);
    } else if (call.getKind() == SqlKind.INTERVAL) {
      return casts.toInterval(call, normalizer.apply(call.operand(0)), call.operand(1));

    } else if (operator.equals(PostgresSyntax.POWER) || FUNCTIONS_BY_SYMBOL.containsKey(name)) {
      String routine = FUNCTIONS_BY_SYMBOL.getOrDefault(name, "POWER");
      return labelled(routine, Construct.NO_LABEL, call.getParserPosition(), operands(call));
    } else if (call.getKind() == SqlKind.ITEM
        && call.operand(1) instanceof SqlCall bounds
        && bounds.getOperator().equals(PostgresSyntax.SLICE)) {
      List<SqlNode> operands = operands(bounds);
      operands.add(0, normalizer.apply(call.operand(0)));
      return labelled(ArrayFunctions.SLICE, Labels.OF_OPERAND, call.getParserPosition(), operands);
    } else if (name.equals("^")) {
      // PostgreSQL reads it as a power and Calcite as exclusive or, so either would surprise.
      throw Errors.at(call, SqlState.UNSUPPORTED.error("^ is not supported; use POWER or BITXOR"));
    } else if (operator instanceof SqlFunction function) {
      return function(name, function, call);
    } else if (call.isA(OPERATORS)
        || Set.of("||", "&", "<<", "->", "->>", "#>", "#>>", "@>", "<@", "&&").contains(name)) {
      return shownAs(operator, call.getParserPosition(), operands(call));
    }
    return predicate(name, call);
  }

  /** Calls the routine that has a standard operator's name, keeping that operator in the plan. */
  private SqlNode shownAs(SqlOperator operator, SqlParserPos position, List<SqlNode> operands) {
    Routine routine = Library.find(operator.getName());
    if (routine == null) {
      throw SqlState.UNSUPPORTED.error("%s is not supported", operator.getName());
    }
    String label =
        operator.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR
            ? "array"
            : operator.getKind() == SqlKind.ITEM && casts.types().isPostgres()
                ? Labels.OF_OPERAND
                : Construct.NO_LABEL;
    return new Construct(
            operator.getName(),
            label,
            (builder, inputs) -> builder.apply(routine, operator, inputs))
        .createCall(position, operands);
  }

  private @Nullable SqlNode predicate(String name, SqlCall call) {
    SqlParserPos position = call.getParserPosition();
    String positive = name.replaceFirst("\\b(NOT|NEGATED) ", "");
    if (positive.matches("I?LIKE")
        && call.operand(1) instanceof SqlCall patterns
        && patterns.getOperator().getName().matches("(?i)ANY|SOME|ALL")
        && patterns.operandCount() == 1) {
      return likeAny(call, positive, !positive.equals(name), patterns);
    }
    SqlNode test =
        switch (positive) {
          case "LIKE" -> shownAs(SqlStdOperatorTable.LIKE, position, operands(call));
          case "ILIKE" -> shownAs(SqlLibraryOperators.ILIKE, position, operands(call));

          case "RLIKE", "POSIX REGEX CASE SENSITIVE" -> matches(call, "c");
          case "POSIX REGEX CASE INSENSITIVE" -> matches(call, "i");

          case "MEMBER OF" ->
              normalizer.apply(
                  SqlStdOperatorTable.IN.createCall(
                      position, call.operand(0), SqlNodeList.of(call.<SqlNode>operand(1))));
          default -> withoutSpaces(positive, call);
        };
    return test == null || positive.equals(name) ? test : not(test);
  }

  private static SqlNode not(SqlNode test) {
    return new Construct("NOT", (builder, inputs) -> Conditions.not(builder, inputs.get(0)))
        .createCall(test.getParserPosition(), test);
  }

  /** Holding for all patterns is failing for none. */
  private SqlNode likeAny(SqlCall call, String like, boolean negated, SqlCall patterns) {
    if (call.operandCount() > 2 || patterns.operand(0).isA(SqlKind.QUERY)) {
      throw Errors.at(
          call,
          SqlState.UNSUPPORTED.error(
              "%s with ANY or ALL takes an array, and no ESCAPE. For a query, write ARRAY(query)",
              like));
    }
    boolean forAll = patterns.getOperator().getName().equalsIgnoreCase("ALL");
    SqlNode any =
        labelled(
            ArrayFunctions.ANY + (negated == forAll ? "_" : "_NOT_") + like,
            Construct.NO_LABEL,
            call.getParserPosition(),
            List.of(normalizer.apply(call.operand(0)), normalizer.apply(patterns.operand(0))));
    return forAll ? not(any) : any;
  }

  /** An operator of several words, such as SIMILAR TO, is the routine named by joining them. */
  private @Nullable SqlNode withoutSpaces(String words, SqlCall call) {
    String name = words.replace(' ', '_');
    return name.equals(words) || Library.find(name) == null
        ? null
        : labelled(name, Construct.NO_LABEL, call.getParserPosition(), operands(call));
  }

  private SqlNode matches(SqlCall call, String flags) {
    List<SqlNode> operands = new ArrayList<>(operands(call).subList(0, 2));
    operands.add(SqlLiteral.createCharString(flags, call.getParserPosition()));
    return labelled("REGEXP_LIKE", Construct.NO_LABEL, call.getParserPosition(), operands);
  }

  private @Nullable SqlNode function(String name, SqlFunction function, SqlCall call) {
    boolean qualified = isQualified(function);
    if (!qualified && (Library.find(name) != null || name.matches("TRIM|TRANSLATE3"))) {
      if (call.getFunctionQuantifier() != null) {
        throw Errors.at(
            call,
            SqlState.INVALID_STATEMENT.error(
                "%s is not an aggregate, so it takes no DISTINCT or ALL", name));
      }
      return libraryFunction(name, call);
    } else if ((name.equals("LAG") || name.equals("LEAD")) && call.operandCount() == 3) {
      SqlParserPos position = call.getParserPosition();
      List<SqlNode> operands = operands(call);
      return function.createCall(
          position,
          WIDEN.createCall(position, operands.get(0), normalizer.apply(call.operand(2))),
          operands.get(1),
          WIDEN.createCall(position, operands.get(2), normalizer.apply(call.operand(0))));
    } else if (function.getKind() == SqlKind.PERCENTILE_CONT) {
      return CalciteFunctions.PERCENTILE_CONT.createCall(call.getParserPosition(), operands(call));
    } else if (function.isAggregator() || function instanceof CellFunction) {
      return null;
    } else if (qualified || CalciteFunctions.INSTANCE.find(function.getNameAsId()) == null) {
      throw noSuchFunction(call, String.join(".", function.getNameAsId().names));
    }
    return null;
  }

  /** Says whether a function is named as a keyspace's own. */
  static boolean isQualified(SqlFunction function) {
    SqlIdentifier name = function.getNameAsId();
    return !name.isSimple() && !name.names.get(0).equals("pg_catalog");
  }

  static boolean isValue(SqlNode operand) {
    return !(operand instanceof SqlNodeList
        || operand.getKind() == SqlKind.ARGUMENT_ASSIGNMENT
        || (operand instanceof SqlIdentifier name && name.isStar()));
  }

  private SqlNode libraryFunction(String name, SqlCall call) {
    SqlParserPos position = call.getParserPosition();
    if (Library.returnsRows(name)) {
      throw SetReturningCalls.misplaced(call, name);
    } else if (name.equals("MAKE_INTERVAL")) {
      return routine(name, position, operands(IntervalArguments.byPosition(call)));
    }
    List<SqlNode> operands = operands(call);
    if (call.getKind() == SqlKind.TRIM) {
      String routine =
          switch (call.<SqlLiteral>operand(0).getValueAs(SqlTrimFunction.Flag.class)) {
            case LEADING -> "LTRIM";
            case TRAILING -> "RTRIM";
            case BOTH -> "BTRIM";
          };
      return routine(routine, position, List.of(operands.get(2), operands.get(1)));
    } else if (name.matches("\\$JSONB?_AGG")) {
      return labelled(name, name.substring(1), position, operands);
    } else if (name.equals("TRANSLATE3")) {
      return routine("TRANSLATE", position, operands);
    } else if (name.equals("TRIM")) {
      return routine("BTRIM", position, operands);
    } else if (call.operandCount() > 0 && call.operand(0) instanceof SqlIntervalQualifier unit) {
      return withUnit(name, unit, position, operands);
    } else if (name.equals("DATE_TRUNC")
        && operands.size() == 2
        && call.operand(1) instanceof SqlIntervalQualifier) {
      return labelled("FLOOR", name, position, operands);
    } else if (operands.size() == 1 && name.matches("(CURRENT_|LOCAL)TIME(STAMP)?")) {
      return labelled(
          "FIT_TIME", name, position, List.of(routine(name, position, List.of()), operands.get(0)));
    }
    return routine(name, position, operands);
  }

  /** The unit decides whether a date stays a date. */
  private static SqlNode withUnit(
      String name, SqlIntervalQualifier unit, SqlParserPos position, List<SqlNode> operands) {
    DatetimeField field = field(unit);
    if (name.equals("TIMESTAMPADD") && Errors.at(unit, field::isWholeDays)) {
      return labelled("DATEADD", name, position, operands);
    }
    return routine(name, position, operands);
  }

  private SqlNode jdbcEscape(String name, SqlCall call) {
    SqlParserPos position = call.getParserPosition();
    if (name.equals("CONVERT")
        && call.operandCount() == 2
        && call.operand(1) instanceof SqlLiteral type) {
      SqlNode target = type.getValueAs(SqlJdbcDataTypeName.class).createDataType(position);
      return normalizer.apply(
          SqlStdOperatorTable.CAST.createCall(position, call.operand(0), target));
    } else if (name.equals("INSERT") && call.operandCount() == 4) {
      List<SqlNode> operands = operands(call);
      return routine(
          "OVERLAY",
          position,
          List.of(operands.get(0), operands.get(3), operands.get(1), operands.get(2)));
    } else if (name.matches("(CHAR_|CHARACTER_)?LENGTH") && call.operandCount() > 0) {
      return escapedLength(name, call);
    } else if (name.equals("SUBSTRING")
        && call.operandCount() == 4
        && isWord(call.operand(3), "characters")) {
      return routine(name, position, operands(call).subList(0, 3));
    } else if (Library.find(name) == null) {
      throw noSuchFunction(call, name);
    }
    return libraryFunction(name.equals("LOG") ? "LN" : name, call);
  }

  /** JDBC's lengths can name their unit, and its LENGTH leaves out trailing blanks. */
  private SqlNode escapedLength(String name, SqlCall call) {
    SqlParserPos position = call.getParserPosition();
    List<SqlNode> operands = operands(call);
    boolean inOctets = operands.size() == 2 && isWord(operands.get(1), "octets");
    if (inOctets || (operands.size() == 2 && isWord(operands.get(1), "characters"))) {
      operands.remove(1);
    }
    return labelled(
        inOctets ? "OCTET_LENGTH" : name,
        name,
        position,
        name.equals("LENGTH") && operands.size() == 1
            ? List.of(routine("WITHOUT_PADDING", position, operands))
            : operands);
  }

  private static boolean isWord(SqlNode node, String word) {
    return node instanceof SqlIdentifier name && name.names.equals(List.of(word));
  }

  /** Normalizes a call's operands. A unit of time becomes its name, as text. */
  private List<SqlNode> operands(SqlCall call) {
    List<SqlNode> operands = new ArrayList<>();
    for (SqlNode operand : call.getOperandList()) {
      if (operand instanceof SqlIntervalQualifier unit) {
        operands.add(
            SqlLiteral.createCharString(
                field(unit).name().toLowerCase(Locale.ROOT), unit.getParserPosition()));
      } else if (!isValue(operand)
          && !(WholeRows.areTakenBy(call) && WholeRows.isStarOfTable(operand))) {
        throw Errors.at(
            call,
            SqlState.INVALID_STATEMENT.error("%s takes only values", call.getOperator().getName()));
      } else {
        operands.add(normalizer.apply(operand));
      }
    }
    return operands;
  }

  static DatetimeField field(SqlIntervalQualifier unit) {
    String name = unit.timeFrameName == null ? unit.getStartUnit().name() : unit.timeFrameName;
    return Errors.at(unit, () -> DatetimeField.named(name));
  }

  private static RingSqlException noSuchFunction(SqlCall call, String name) {
    String advice =
        name.contains(".")
            ? ". A keyspace's own functions cannot be called: write the expression in SQL"
            : NearMisses.suggestion(
                name.toLowerCase(Locale.ROOT),
                FunctionNames.all().stream()
                    .map(function -> function.name().toLowerCase(Locale.ROOT))
                    .toList());
    return Errors.at(
        call, SqlState.NO_SUCH_FUNCTION.error("There is no function %s%s", name, advice));
  }
}
