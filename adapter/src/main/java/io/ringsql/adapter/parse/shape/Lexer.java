package io.ringsql.adapter.parse.shape;

import com.google.common.primitives.Ints;
import io.ringsql.adapter.type.value.Durations;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Walks the tokens of SQL text, allocating nothing. It must agree with the grammar on quoting. */
final class Lexer {
  enum Kind {
    WORD,
    NUMBER,
    /** A string in single quotes, or in dollar quotes: {@code $$} or {@code $tag$}. */
    STRING,
    /** CQL's constants, which have no quotes: a UUID, {@code 0xcafe} and {@code 1h30m}. */
    UUID,
    BLOB,
    DURATION,
    /** A quoted name. Except in PostgreSQL's sessions, also a string with backslash escapes. */
    QUOTED,
    COMMENT,
    /** PostgreSQL's {@code $1}, if the lexer takes it. Otherwise that is a word. */
    PARAMETER,
    /** One character of anything else. */
    SYMBOL,
    END
  }

  /** PostgreSQL's protocol counts parameters in 16 bits. */
  private static final int MAX_PARAMETER = 65_535;

  private static final Pattern DOLLAR_QUOTE =
      Pattern.compile("\\$([\\p{L}_][\\p{L}\\p{Nd}_]*+)?\\$");
  private static final Pattern BARE_UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern BARE_BLOB = Pattern.compile("0[xX]\\p{XDigit}*+");

  /** The token's first character, and the one after its last. */
  int start;

  int end;
  Kind kind = Kind.END;

  private final String sql;
  private final boolean postgres;
  private boolean inStatement;
  private boolean inSet;
  private boolean unclosed;
  private boolean inBatch;
  private boolean afterBegin;
  private boolean afterApply;

  Lexer(String sql) {
    this(sql, false);
  }

  Lexer(String sql, boolean postgres) {
    this.sql = sql;
    this.postgres = postgres;
  }

  /** Moves to the next token, and says whether there is one. */
  boolean advance() {
    start = skipSpace(end);
    end = start;
    kind = start < sql.length() ? scan() : Kind.END;
    if (kind != Kind.COMMENT) {
      inSet = inStatement ? inSet : isWord("SET");
      followBatch();
      inStatement = !endsStatement();
    }
    return kind != Kind.END;
  }

  private void followBatch() {
    if (isWord("BATCH")) {
      inBatch = afterBegin || (inBatch && !afterApply);
    }
    afterBegin =
        isWord("BEGIN")
            || (afterBegin && (isWord("LOGGED") || isWord("UNLOGGED") || isWord("COUNTER")));
    afterApply = isWord("APPLY");
  }

  /** Says whether this is a semicolon, other than those between BEGIN BATCH and APPLY BATCH. */
  boolean endsStatement() {
    return is(';') && !inBatch;
  }

  /** Goes back to a place that {@link #end} had, so that the token after it comes next. */
  void rewind(int place) {
    end = place;
  }

  /** Returns the first character of the next token, or 0 at the end. */
  char peek() {
    return at(skipSpace(end));
  }

  boolean castFollows() {
    return sql.startsWith("::", skipSpace(end));
  }

  /** Moves to the type's name, if {@link #castFollows}. */
  boolean advancePastCast() {
    end = skipSpace(end) + "::".length();
    return advance();
  }

  String text() {
    return sql.substring(start, end);
  }

  char firstChar() {
    return at(start);
  }

  boolean is(char symbol) {
    return kind == Kind.SYMBOL && sql.charAt(start) == symbol;
  }

  boolean isWord(String word) {
    return kind == Kind.WORD
        && end - start == word.length()
        && sql.regionMatches(true, start, word, 0, word.length());
  }

  boolean isPostgres() {
    return postgres;
  }

  boolean isParameter() {
    return postgres ? kind == Kind.PARAMETER : is('?');
  }

  /** Returns the place, from 0, of the parameter that this is. A {@code ?} is the next one. */
  int parameterIndex(int next) {
    if (!postgres) {
      return next;
    }
    Integer number = Ints.tryParse(sql.substring(start + 1, end));
    if (number == null || number < 1 || number > MAX_PARAMETER) {
      throw SqlState.NO_SUCH_PARAMETER.error(
          "There is no parameter %s: they go from $1 to $%d",
          ValueText.excerpt(text()), MAX_PARAMETER);
    }
    return number - 1;
  }

  /** Returns the value of a {@link Kind#STRING}. */
  String unquoted() {
    if (hasEscapes()) {
      return EscapedText.decode(sql.substring(start + 2, end - 1));
    }
    return isDollarQuoted()
        ? sql.substring(start + dollarQuoteLength(), end - dollarQuoteLength())
        : sql.substring(start + 1, end - 1).replace("''", "'");
  }

  boolean hasEscapes() {
    return kind == Kind.STRING && Character.isLetter(firstChar());
  }

  boolean isDollarQuoted() {
    return kind == Kind.STRING && firstChar() == '$';
  }

  /** Returns the length of the quote at each end of a string that {@link #isDollarQuoted}. */
  int dollarQuoteLength() {
    return sql.indexOf('$', start + 1) + 1 - start;
  }

  int lineAt(int from, int lineAtFrom) {
    int line = lineAtFrom;
    for (int i = from; i < start; i++) {
      line += sql.charAt(i) == '\n' ? 1 : 0;
    }
    return line;
  }

  private Kind scan() {
    char first = sql.charAt(end++);
    char second = at(end);
    if (first == '\'' || first == '"') {
      skipQuoted(first, false);
      return first == '\'' ? Kind.STRING : Kind.QUOTED;
    }
    if ((first == 'E' || first == 'e') && second == '\'') {
      end++;
      skipQuoted('\'', true);
      return postgres ? Kind.STRING : Kind.QUOTED;
    }
    if (first == '$' && postgres && isDigit(second)) {
      skipWord();
      return Kind.PARAMETER;
    }
    if (first == '$' && DOLLAR_QUOTE.matcher(sql).region(start, sql.length()).lookingAt()) {
      return skipPast(sql.substring(start, start + dollarQuoteLength()), Kind.STRING, "string");
    }
    if (at(start + "01234567".length()) == '-' && skips(BARE_UUID)) {
      return Kind.UUID;
    }
    if (first == 'P' && at(start + "P0001".length()) == '-' && skips(Durations.AS_TIMESTAMP)) {
      return Kind.DURATION;
    }
    if (isDigit(first) || (first == '.' && isDigit(second))) {
      return scanNumber();
    }
    if (isWordPart(first)) {
      skipWord();
      return Kind.WORD;
    }
    if ((first == '-' || first == '/') && second == first) {
      while (end < sql.length() && at(end) != '\n' && at(end) != '\r') {
        end++;
      }
      return Kind.COMMENT;
    }
    if (first == '/' && second == '*') {
      return skipPast("*/", Kind.COMMENT, "comment");
    }
    return Kind.SYMBOL;
  }

  /** Skips a token that ends with {@code close}, and opens with as many characters. */
  private Kind skipPast(String close, Kind found, String what) {
    int place = sql.indexOf(close, start + close.length());
    if (place < 0) {
      throw unclosed(what);
    }
    end = place + close.length();
    return found;
  }

  /** Skips a constant of CQL, if one starts here. The value of a SET is never one. */
  private boolean skips(Pattern constant) {
    Matcher token = constant.matcher(sql).region(start, sql.length());
    if ((inStatement && inSet) || !token.lookingAt() || isWordPart(at(token.end()))) {
      return false;
    }
    end = token.end();
    return true;
  }

  private Kind scanNumber() {
    end = start;
    skipDigits();
    if (at(end) == '.') {
      end++;
      skipDigits();
    }
    if (at(end) == 'e' || at(end) == 'E') {
      int exponent = at(end + 1) == '+' || at(end + 1) == '-' ? end + 2 : end + 1;
      if (isDigit(at(exponent))) {
        end = exponent;
        skipDigits();
      }
    }
    if (isWordPart(at(end))) {
      if (skips(BARE_BLOB)) {
        return Kind.BLOB;
      } else if (skips(Durations.WITH_UNITS)) {
        return Kind.DURATION;
      }
      // Left to the parser, 1st would be a number with an alias.
      skipWord();
      // The value of a SET may be a password.
      throw SqlState.SYNTAX_ERROR.error(
          "Syntax error on line %d: %s",
          lineAt(0, 1),
          inStatement && inSet
              ? "put the value in quotes, as in SET timeout = '30s'"
              : text() + " is neither a number nor a name");
    }
    return Kind.NUMBER;
  }

  private void skipQuoted(char quote, boolean backslashEscapes) {
    while (end < sql.length()) {
      char c = sql.charAt(end++);
      if (c == quote && at(end) != quote) {
        return;
      }
      if (c == quote || (c == '\\' && backslashEscapes)) {
        end++;
      }
    }
    throw unclosed(quote == '"' ? "quoted name" : "string");
  }

  /** Says whether the text has ended within a string, a quoted name or a comment. */
  boolean isUnclosed() {
    return unclosed;
  }

  private RingSqlException unclosed(String what) {
    unclosed = true;
    return SqlState.SYNTAX_ERROR.error(
        "Syntax error: the %s that starts on line %d is never closed", what, lineAt(0, 1));
  }

  private void skipDigits() {
    while (isDigit(at(end))) {
      end++;
    }
  }

  private void skipWord() {
    while (isWordPart(at(end))) {
      end++;
    }
  }

  private int skipSpace(int from) {
    int place = from;
    while (place < sql.length() && Character.isWhitespace(sql.charAt(place))) {
      place++;
    }
    return place;
  }

  private char at(int index) {
    return index < sql.length() ? sql.charAt(index) : 0;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isWordPart(char c) {
    return c == '_' || c == '$' || Character.isLetterOrDigit(c);
  }
}
