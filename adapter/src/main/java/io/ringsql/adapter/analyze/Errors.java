package io.ringsql.adapter.analyze;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorException;

/** Gives errors their SQLState and their place in the statement. */
final class Errors {
  /** Calcite's errors differ only in their text, which it has only in English. */
  private static final List<Map.Entry<Pattern, SqlState>> STATES =
      List.of(
          state("(Object|Table) '.*' not found", SqlState.NO_SUCH_TABLE),
          state("Column '.*' not found|Unknown (identifier|field)", SqlState.NO_SUCH_COLUMN),
          state(
              "No match found for function|Invalid number of arguments", SqlState.NO_SUCH_FUNCTION),
          state(
              "Cannot apply|Type mismatch|\\w+ clause must be a condition|Values .* compatible types|Column .* has incompatible types",
              SqlState.TYPE_MISMATCH),
          state("Illegal interval literal|Interval field value", SqlState.INVALID_DATETIME),
          state("Numeric literal", SqlState.NUMBER_OUT_OF_RANGE),
          state("Failed to encode", SqlState.INVALID_DATA));

  private Errors() {}

  /** Runs a step, adding the node's position to any error that it raises. */
  static <T> T at(SqlNode node, Supplier<T> step) {
    try {
      return step.get();
    } catch (RingSqlException e) {
      throw at(node, e);
    }
  }

  static RingSqlException at(SqlNode node, RingSqlException error) {
    SqlParserPos position = node.getParserPosition();
    return located(
        error.state(), error.getMessage(), position.getLineNum(), position.getColumnNum(), error);
  }

  static RingSqlException translate(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof RingSqlException known) {
        return known;
      } else if (cause instanceof CalciteContextException context && context.getCause() != null) {
        String message = String.valueOf(context.getCause().getMessage());
        if (message.endsWith("is not being grouped")) {
          // CQL would show the value of each group's first row.
          message +=
              ". Add it to GROUP BY, or aggregate it. For the first row of each group, write DISTINCT ON or PER PARTITION LIMIT 1 in place of GROUP BY";
        }
        return located(
            stateOf(message), message, context.getPosLine(), context.getPosColumn(), thrown);
      } else if (cause instanceof CalciteException || cause instanceof SqlValidatorException) {
        String message = String.valueOf(cause.getMessage());
        return stateOf(message).error(thrown, "%s", message);
      } else if (cause instanceof UnsupportedOperationException) {
        return SqlState.UNSUPPORTED.error(
            thrown, "This statement is not supported: %s", cause.getMessage());
      }
    }
    return RingSqlException.from(thrown);
  }

  private static RingSqlException located(
      SqlState state, String message, int line, int column, Throwable cause) {
    return line <= 0
        ? state.error(cause, "%s", message)
        : state.error(cause, "%s (line %d, column %d)", message, line, column).at(line, column);
  }

  private static SqlState stateOf(String message) {
    return STATES.stream()
        .filter(entry -> entry.getKey().matcher(message).lookingAt())
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(SqlState.INVALID_STATEMENT);
  }

  private static Map.Entry<Pattern, SqlState> state(String start, SqlState state) {
    return Map.entry(Pattern.compile(start, Pattern.DOTALL), state);
  }
}
