package io.ringsql.adapter.parse.syntax;

import static java.util.Map.entry;

import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.ScalarType;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The operators and small forms of PostgreSQL that Calcite's grammar lacks. */
public final class PostgresSyntax {
  /** Between those of multiplication and of a sign. */
  private static final int POWER_PRECEDENCE = 70;

  public static final SqlBinaryOperator POWER =
      new SqlBinaryOperator("^", SqlKind.OTHER, POWER_PRECEDENCE, true, null, null, null);

  /** The {@code lower:upper} of a slice. */
  public static final SqlOperator SLICE = new SqlSpecialOperator("$SLICE", SqlKind.OTHER);

  /** {@code (row).*}. */
  public static final SqlOperator FIELDS = new SqlSpecialOperator("$FIELDS", SqlKind.OTHER);

  /** The name of the one column of a SELECT that lists none. Results leave it out. */
  public static final String NO_COLUMN = "$none";

  private static final Map<String, SqlOperator> OPERATORS =
      Map.ofEntries(
          entry("=", SqlStdOperatorTable.EQUALS),
          entry("<>", SqlStdOperatorTable.NOT_EQUALS),
          entry("!=", SqlStdOperatorTable.NOT_EQUALS),
          entry("<", SqlStdOperatorTable.LESS_THAN),
          entry("<=", SqlStdOperatorTable.LESS_THAN_OR_EQUAL),
          entry(">", SqlStdOperatorTable.GREATER_THAN),
          entry(">=", SqlStdOperatorTable.GREATER_THAN_OR_EQUAL),
          entry("+", SqlStdOperatorTable.PLUS),
          entry("-", SqlStdOperatorTable.MINUS),
          entry("*", SqlStdOperatorTable.MULTIPLY),
          entry("/", SqlStdOperatorTable.DIVIDE),
          entry("%", SqlStdOperatorTable.PERCENT_REMAINDER),
          entry("^", POWER),
          entry("&", SqlStdOperatorTable.BITAND_OPERATOR),
          entry("<<", SqlStdOperatorTable.BIT_LEFT_SHIFT),
          entry("jsonb_exists", JsonSyntax.operator("?")),
          entry("jsonb_exists_any", JsonSyntax.operator("?|")),
          entry("jsonb_exists_all", JsonSyntax.operator("?&")),
          entry("|", JsonSyntax.operator("|")),
          entry("#", JsonSyntax.operator("#")),
          entry("&&", JsonSyntax.operator("&&")),
          entry("||", JsonSyntax.CONCAT),
          entry("->", JsonSyntax.MEMBER),
          entry("->>", JsonSyntax.MEMBER_TEXT),
          entry("@>", JsonSyntax.CONTAINS),
          entry("<@", JsonSyntax.CONTAINED),
          entry("~", SqlStdOperatorTable.POSIX_REGEX_CASE_SENSITIVE),
          entry("~*", SqlStdOperatorTable.POSIX_REGEX_CASE_INSENSITIVE),
          entry("!~", SqlStdOperatorTable.NEGATED_POSIX_REGEX_CASE_SENSITIVE),
          entry("!~*", SqlStdOperatorTable.NEGATED_POSIX_REGEX_CASE_INSENSITIVE),
          entry("~~", SqlStdOperatorTable.LIKE),
          entry("~~*", SqlLibraryOperators.ILIKE),
          entry("!~~", SqlStdOperatorTable.NOT_LIKE),
          entry("!~~*", SqlLibraryOperators.NOT_ILIKE));

  /** Stands for an operator until its operands are known. All of these bind alike. */
  private static final class Written extends SqlBinaryOperator {
    private final SqlOperator meant;

    Written(String symbol, SqlOperator meant) {
      super(symbol, SqlKind.OTHER, JsonSyntax.CONCAT.getLeftPrec(), true, null, null, null);
      this.meant = meant;
    }

    @Override
    public SqlCall createCall(
        @Nullable SqlLiteral quantifier, SqlParserPos position, @Nullable SqlNode... operands) {
      return meant.createCall(quantifier, position, operands);
    }
  }

  private PostgresSyntax() {}

  /** Returns the operator of {@code OPERATOR(symbol)}, or one that has no other form. */
  public static SqlBinaryOperator operator(String symbol) {
    SqlOperator meant = OPERATORS.get(symbol);
    if (meant == null) {
      throw SqlState.NO_SUCH_FUNCTION.error("There is no operator %s", ValueText.excerpt(symbol));
    }
    return new Written(symbol, meant);
  }

  /** Takes what {@link #operator} returned, when ANY or ALL follows it. */
  public static SqlOperator quantified(SqlOperator operator, boolean all) {
    SqlKind kind = ((Written) operator).meant.getKind();
    if (!SqlKind.BINARY_COMPARISON.contains(kind)) {
      throw SqlState.UNSUPPORTED.error(
          "ANY and ALL take only a comparison, not %s", operator.getName());
    }
    return new Written(
        operator.getName(), all ? SqlStdOperatorTable.all(kind) : SqlStdOperatorTable.some(kind));
  }

  /** A bound that is left out is one that no array reaches. */
  public static SqlNode slice(
      @Nullable SqlNode lower, @Nullable SqlNode upper, SqlParserPos position) {
    return SLICE.createCall(
        position,
        lower == null ? SqlLiteral.createExactNumeric("0", position) : lower,
        upper == null
            ? SqlLiteral.createExactNumeric(Integer.toString(Integer.MAX_VALUE), position)
            : upper);
  }

  /** PostgreSQL reads {@code a[1:2][1]} as one slice of two dimensions. */
  public static RingSqlException sliceOfSeveralDimensions() {
    return SqlState.UNSUPPORTED.error(
        "A slice has only one dimension. To take one subscript after another, write (a[1:2])[1]");
  }

  public static SqlNode fields(SqlNode row) {
    return FIELDS.createCall(row.getParserPosition(), row);
  }

  public static SqlNode noColumn(SqlParserPos position) {
    return SqlStdOperatorTable.AS.createCall(
        position, SqlLiteral.createBoolean(true, position), new SqlIdentifier(NO_COLUMN, position));
  }

  public static boolean isTypeName(String word) {
    String name = word.toLowerCase(Locale.ROOT);
    return PgType.named(name).isPresent() || ScalarType.namedInSql(name).isPresent();
  }

  public static SqlNode count(String text, SqlParserPos position) {
    long count = (Long) Conversions.toNumber(text, Long.class);
    if (count < 0) {
      throw SqlState.INVALID_ARGUMENT.error("The number cannot be negative, as %d is", count);
    }
    return SqlLiteral.createExactNumeric(Long.toString(count), position);
  }

  public static void checkCountType(SqlDataTypeSpec type) {
    String name = type.getTypeName().toString().toLowerCase(Locale.ROOT);
    if (!name.matches("int[248]|integer|smallint|bigint")) {
      throw SqlState.TYPE_MISMATCH.error("An integer is needed here, not %s", name);
    }
  }

  /**
   * Checks the options of EXPLAIN, and says whether they ask for ANALYZE. A plan has one level of
   * detail.
   */
  public static boolean analyzes(Map<String, String> options) {
    boolean analyzes = false;
    for (Map.Entry<String, String> option : options.entrySet()) {
      String name = option.getKey().toUpperCase(Locale.ROOT);
      String value = option.getValue().replace("'", "");
      if (name.matches("ANALY[SZ]E|VERBOSE|COSTS|SETTINGS|BUFFERS|WAL|TIMING|SUMMARY")) {
        boolean on = (Boolean) Conversions.convert(value, Boolean.class, ZoneOffset.UTC);
        analyzes = name.startsWith("ANALY") ? on : analyzes;
      } else if (!name.equals("FORMAT")) {
        throw SqlState.SYNTAX_ERROR.error("EXPLAIN has no option %s", ValueText.excerpt(name));
      } else if (!value.equalsIgnoreCase("TEXT")) {
        throw SqlState.UNSUPPORTED.error("EXPLAIN has only FORMAT TEXT");
      }
    }
    return analyzes;
  }
}
