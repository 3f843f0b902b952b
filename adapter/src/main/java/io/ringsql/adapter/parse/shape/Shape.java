package io.ringsql.adapter.parse.shape;

import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement with its values taken out. Statements that differ only in those values have the same
 * {@code text}, and so share a plan.
 *
 * @param text the SQL, with a {@code ?} for each argument and without comments
 * @param parameterCount how many {@code ?} the user wrote, or the highest {@code $n}
 * @param fullScanHint whether it has the hint {@code FULL_SCAN}, or {@code ALLOW FILTERING}
 * @param changesRows whether it is an INSERT, UPDATE or DELETE. With RETURNING, it returns rows too
 */
public record Shape(
    String text,
    List<Argument> arguments,
    int parameterCount,
    boolean fullScanHint,
    boolean returnsRows,
    boolean changesRows) {

  /**
   * The function that stands for a list of tuples in {@link #text}, given a list for each column.
   */
  public static final String TUPLE_COLUMNS = "$tuples";

  /**
   * The function that stands for the items of an IN list in {@link #text}, given them as one list.
   */
  public static final String LIST_ITEMS = "$items";

  /** With a number after it, this stands in {@link #text} for an earlier argument. */
  public static final String REPEAT = "?#";

  public static Shape of(String sql) {
    return of(sql, Protocol.JDBC);
  }

  /** Takes out the literals in conditions, written values and limits, and makes lists one value. */
  public static Shape of(String sql, Protocol protocol) {
    return new ShapeScanner(sql, true, protocol).scan();
  }

  public static Shape verbatim(String sql) {
    return verbatim(sql, Protocol.JDBC);
  }

  /** Leaves every literal, line and column where it is, so that errors can point at them. */
  public static Shape verbatim(String sql, Protocol protocol) {
    return new ShapeScanner(sql, false, protocol).scan();
  }

  /** Says whether a statement has PostgreSQL's {@code $n}. */
  public static boolean hasNumberedParameters(String sql) {
    for (Lexer lexer = new Lexer(sql, true); lexer.advance(); ) {
      if (lexer.isParameter()) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns the types of the user's parameters, given those of the arguments. A parameter in
   * several places has the first of their types that is not text, which a place gets by default.
   */
  public List<ValueType> parameterTypes(List<ValueType> ofArguments) {
    List<ValueType> types = new ArrayList<>(Collections.nCopies(parameterCount, ValueType.ANY));
    for (int i = 0; i < arguments.size(); i++) {
      ValueType place = i < ofArguments.size() ? ofArguments.get(i) : ValueType.ANY;
      for (Argument.ParameterUse use : arguments.get(i).parameterUses(place)) {
        ValueType earlier = types.get(use.index());
        if (earlier.equals(ValueType.ANY)
            || (earlier.javaClass() == String.class && !use.type().equals(ValueType.ANY))) {
          types.set(use.index(), use.type());
        }
      }
    }
    return types;
  }

  /** Returns a value for each {@code ?} of {@link #text}, given one for each of the user's. */
  public List<@Nullable Object> bind(List<@Nullable Object> parameters) {
    if (parameters.size() != parameterCount) {
      throw SqlState.PARAMETER_NOT_SET.error(
          "The statement has %d parameters, but %d are set", parameterCount, parameters.size());
    }
    List<@Nullable Object> values = new ArrayList<>(arguments.size());
    for (Argument argument : arguments) {
      values.add(argument.value(parameters));
    }
    return values;
  }
}
