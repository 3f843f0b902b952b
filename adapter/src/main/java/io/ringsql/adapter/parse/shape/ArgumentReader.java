package io.ringsql.adapter.parse.shape;

import io.ringsql.adapter.type.value.NamedFields;
import io.ringsql.storage.error.Limit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a value that is made only of literals and parameters. Each method starts at the lexer's
 * token and leaves the lexer at the value's last one. If there is no such value it returns null,
 * and leaves the lexer anywhere.
 */
final class ArgumentReader {
  private final Lexer lexer;
  private final boolean namesKeys;
  private int parameterCount;
  private int depth;

  /**
   * {@code parameterCount} is how many of the user's parameters come before, and {@code namesKeys}
   * whether the values may be the key of a row that is to be made.
   */
  ArgumentReader(Lexer lexer, int parameterCount, boolean namesKeys) {
    this.namesKeys = namesKeys;
    this.lexer = lexer;
    this.parameterCount = parameterCount;
  }

  @Nullable Argument value() {
    if (lexer.isParameter()) {
      return new Argument.Parameter(lexer.parameterIndex(parameterCount++));
    } else if (lexer.is('[') || lexer.is('{') || (lexer.is('(') && depth > 0)) {
      Limit.NESTING.check(++depth);
      Argument nested = nested();
      depth--;
      return nested;
    }
    Argument literal = LiteralReader.read(lexer);
    return namesKeys && literal instanceof Argument.SpelledNumber number ? number.asKey() : literal;
  }

  /** Reads the values in the brackets of an IN list. */
  Argument.@Nullable InList inList() {
    List<Argument> items = new ArrayList<>();
    return lexer.advance() && (lexer.is(')') || readItems(items, ')'))
        ? new Argument.InList(items)
        : null;
  }

  private @Nullable Argument nested() {
    int start = lexer.start;
    char open = lexer.firstChar();
    List<Argument> parts = new ArrayList<>();
    lexer.advance();
    if (open == '(') {
      // Brackets around one value may only group it.
      return readItems(parts, ')') && parts.size() > 1
          ? new Argument.Nested(Argument.Form.TUPLE, parts)
          : null;
    } else if (open == '[') {
      return lexer.is(']') || readItems(parts, ']')
          ? new Argument.Nested(Argument.Form.LIST, parts)
          : null;
    } else if (lexer.is('}')) {
      return new Argument.Nested(Argument.Form.SET, parts);
    } else if (lexer.kind == Lexer.Kind.WORD && lexer.peek() == '\'' && isEscape()) {
      lexer.rewind(start);
      lexer.advance();
      return LiteralReader.read(lexer);
    } else if (lexer.peek() == ':' && NamedFields.isName(lexer.text())) {
      return add(fieldName(), parts) ? pairs(Argument.Form.FIELDS, parts) : null;
    } else if (!add(value(), parts)) {
      return null;
    } else if (lexer.is(':')) {
      return pairs(Argument.Form.MAP, parts);
    }
    boolean closes = lexer.is('}') || (lexer.is(',') && lexer.advance() && readItems(parts, '}'));
    return closes ? new Argument.Nested(Argument.Form.SET, parts) : null;
  }

  private boolean isEscape() {
    return lexer.isWord("D") || lexer.isWord("T") || lexer.isWord("TS");
  }

  private boolean readItems(List<Argument> items, char close) {
    do {
      if (!add(value(), items)) {
        return false;
      }
    } while (lexer.is(',') && lexer.advance());
    return lexer.is(close);
  }

  /** Goes on from the colon after the first key or name. */
  private @Nullable Argument pairs(Argument.Form form, List<Argument> parts) {
    while (lexer.is(':') && lexer.advance() && add(value(), parts)) {
      if (lexer.is('}')) {
        return new Argument.Nested(form, parts);
      } else if (!lexer.is(',')
          || !lexer.advance()
          || !add(form == Argument.Form.FIELDS ? fieldName() : value(), parts)) {
        return null;
      }
    }
    return null;
  }

  private @Nullable Argument fieldName() {
    String token = lexer.text();
    return NamedFields.isName(token) ? new Argument.Literal(NamedFields.nameOf(token)) : null;
  }

  /** Adds what was read, if anything, and moves to the token after it. */
  private boolean add(@Nullable Argument part, List<Argument> parts) {
    return part != null && parts.add(part) && lexer.advance();
  }
}
