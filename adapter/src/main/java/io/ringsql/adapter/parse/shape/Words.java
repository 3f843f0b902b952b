package io.ringsql.adapter.parse.shape;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import io.ringsql.adapter.session.settings.Names;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a statement word by word, where its first words say all that is wanted. */
final class Words {
  private static final Pattern ESCAPE =
      Pattern.compile("(?s)''|\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2})|u(\\p{XDigit}{4})|(.))");

  private final String sql;
  private final Lexer lexer;

  Words(String sql) {
    this.sql = sql;
    this.lexer = new Lexer(sql, true);
    next();
  }

  void next() {
    boolean more = lexer.advance();
    while (more && lexer.kind == Lexer.Kind.COMMENT) {
      more = lexer.advance();
    }
  }

  boolean atEnd() {
    return lexer.kind == Lexer.Kind.END || lexer.is(';');
  }

  /** Returns this word in upper case, or empty text if this is no word. */
  String word() {
    return lexer.kind == Lexer.Kind.WORD ? lexer.text().toUpperCase(Locale.ROOT) : "";
  }

  /** Moves past this word if it is one of those given, and says whether it did. */
  boolean take(String... words) {
    return nextIf(Arrays.stream(words).anyMatch(lexer::isWord));
  }

  boolean take(char symbol) {
    return nextIf(lexer.is(symbol));
  }

  boolean is(char symbol) {
    return lexer.is(symbol);
  }

  private boolean nextIf(boolean matches) {
    if (matches) {
      next();
    }
    return matches;
  }

  void expect(String word) {
    if (!take(word)) {
      throw expected(word);
    }
  }

  /** Says whether nothing follows this token. */
  boolean isLast() {
    return lexer.peek() == 0 || lexer.peek() == ';';
  }

  String name() {
    if (lexer.kind != Lexer.Kind.WORD
        && (lexer.firstChar() != '"' || lexer.text().equals("\"\""))) {
      throw expected("a name");
    }
    String name = Names.fold(lexer.text());
    next();
    return name;
  }

  /** Returns null if no number comes next. */
  @Nullable Long number() {
    boolean negative = take('-');
    boolean signed = negative || take('+');
    if (!signed && lexer.kind != Lexer.Kind.NUMBER) {
      return null;
    }
    Long number = Longs.tryParse(lexer.text());
    if (number == null) {
      throw expected("a whole number");
    }
    next();
    return negative ? -number : number;
  }

  /** Returns the text of each item of a list in brackets, if one comes next. */
  List<String> list() {
    List<String> items = new ArrayList<>();
    if (take('(')) {
      do {
        int start = lexer.start;
        int end = start;
        for (int depth = 0; depth > 0 || !(lexer.is(',') || lexer.is(')')); next()) {
          if (atEnd()) {
            throw expected(")");
          }
          depth += depthChange();
          end = lexer.end;
        }
        if (start == end) {
          throw expected("a value");
        }
        items.add(sql.substring(start, end));
      } while (take(','));
      next();
    }
    return items;
  }

  boolean isString() {
    return lexer.kind == Lexer.Kind.STRING
        || (lexer.kind == Lexer.Kind.QUOTED && lexer.firstChar() != '"');
  }

  String string() {
    if (!isString()) {
      throw expected("a string");
    }
    String value =
        lexer.kind == Lexer.Kind.STRING
            ? lexer.unquoted()
            : ESCAPE
                .matcher(sql.substring(lexer.start + 2, lexer.end - 1))
                .replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape)));
    next();
    return value;
  }

  private static String unescaped(MatchResult escape) {
    for (int group = 1; group <= 3; group++) {
      if (escape.group(group) != null) {
        int code = Integer.parseInt(escape.group(group), group == 1 ? 8 : 16);
        if (code == 0 || (code > Byte.MAX_VALUE && group < 3)) {
          throw SqlState.INVALID_ESCAPE.error(
              "This string cannot have %s. Write the character itself", escape.group());
        }
        return Character.toString(code);
      }
    }
    String other = requireNonNullElse(escape.group(4), "'");
    int control = "bfnrt".indexOf(other);
    return control < 0 ? other : "\b\f\n\r\t".substring(control, control + 1);
  }

  /** Returns the text in the brackets that come next, with its hints, or null if none do. */
  @Nullable String bracketed() {
    if (!lexer.is('(')) {
      return null;
    }
    int start = lexer.end;
    for (int depth = 1; depth > 0; depth += depthChange()) {
      next();
      if (atEnd()) {
        throw expected(")");
      }
    }
    String text = sql.substring(start, lexer.start);
    next();
    return text;
  }

  /** Returns 1 at an opening bracket, and -1 at a closing one. */
  int depthChange() {
    return lexer.kind != Lexer.Kind.SYMBOL
        ? 0
        : "([{".indexOf(lexer.firstChar()) >= 0
            ? 1
            : ")]}".indexOf(lexer.firstChar()) >= 0 ? -1 : 0;
  }

  /** Moves past a word, and returns all the text after it, with its hints. */
  String restAfter(String word) {
    int start = lexer.end;
    expect(word);
    if (atEnd()) {
      throw expected("a statement");
    }
    lexer.rewind(sql.length());
    next();
    return sql.substring(start).strip();
  }

  RingSqlException expected(String what) {
    return SqlState.SYNTAX_ERROR.error(
        "Syntax error at %s. Expected %s",
        atEnd() ? "the end of the statement" : ValueText.excerpt(lexer.text()), what);
  }
}
