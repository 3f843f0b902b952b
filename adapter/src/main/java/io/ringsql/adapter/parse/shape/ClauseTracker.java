package io.ringsql.adapter.parse.shape;

import io.ringsql.storage.error.Limit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps track of the clause and the brackets that a {@link ShapeScanner}'s next token is in. */
final class ClauseTracker {
  private static final String OPERATORS = "=<>+-*/%|:";

  /** After one of these, the word RETURNING is a name. */
  private static final List<String> BEFORE_NAME =
      List.of(
          "INTO",
          "UPDATE",
          "DELETE",
          "SET",
          "SELECT",
          "DISTINCT",
          "FROM",
          "JOIN",
          "USING",
          "AS",
          "ON",
          "WHERE",
          "IF",
          "AND",
          "OR",
          "NOT",
          "BY",
          "CASE",
          "WHEN",
          "THEN",
          "ELSE",
          "BETWEEN",
          "LIKE",
          "ILIKE");

  /** What holds inside one pair of brackets. */
  private record Scope(boolean takesLiterals, boolean holdsValues) {}

  private final String sql;
  private final Lexer lexer;
  private final Deque<Scope> outerScopes = new ArrayDeque<>();
  private Scope scope = new Scope(false, true);
  private @Nullable Keyword firstKeyword;

  /** The first keyword, or in a batch or under EXPLAIN that of the current write. */
  private @Nullable Keyword verb;

  private @Nullable Keyword previousKeyword;
  private boolean started;
  private boolean valueMayFollow;
  private boolean afterValue;
  private boolean returning;

  /** Advice depends on a query's literals, and may repeat its text. */
  private boolean advises;

  /** Where the last token starts, unless it was a value. */
  private int previousStart = -1;

  /** After IF, a NULL in a list matches a NULL, so the list's values stay apart. */
  private boolean afterIf;

  private boolean inUpdateWhere;

  /** Here an expression may have to match a selected one, parameters and all. */
  private boolean repeatsColumns;

  ClauseTracker(String sql, Lexer lexer) {
    this.sql = sql;
    this.lexer = lexer;
  }

  boolean hasStarted() {
    return started;
  }

  boolean changesRows() {
    return firstKeyword != null && Keyword.START_WRITE.contains(firstKeyword);
  }

  boolean returnsRows() {
    return (firstKeyword != null && Keyword.START_QUERY.contains(firstKeyword))
        || (changesRows() && returning);
  }

  boolean isAfter(Keyword keyword) {
    return previousKeyword == keyword;
  }

  boolean isAfterValue() {
    return afterValue;
  }

  boolean isAfterInsertJson() {
    return verb == Keyword.INSERT && previousKeyword == Keyword.JSON;
  }

  /** Says whether the lexer is at the bracket of a list that can be one argument. */
  boolean startsInList() {
    return previousKeyword == Keyword.IN && lexer.is('(') && !afterIf;
  }

  boolean takesLiterals() {
    return scope.takesLiterals() && !advises;
  }

  boolean valueMayFollow() {
    return valueMayFollow;
  }

  boolean isInUpdateWhere() {
    return inUpdateWhere;
  }

  boolean isInColumnsOrKeys() {
    return !scope.takesLiterals() && (verb == null || Keyword.START_QUERY.contains(verb));
  }

  boolean repeatsColumns() {
    return repeatsColumns && !advises;
  }

  /** Takes note of a value that has become an argument. */
  void followValue() {
    previousKeyword = null;
    previousStart = -1;
    valueMayFollow = false;
    afterValue = true;
  }

  /** Takes note of the token that the lexer is at. */
  void follow() {
    Keyword keyword = lexer.kind == Lexer.Kind.WORD ? Keyword.at(lexer) : null;
    if (keyword != null && Keyword.ALSO_NAMES.contains(keyword) && lexer.peek() == '=') {
      keyword = null;
    }
    if (keyword == Keyword.RETURNING && !startsReturning()) {
      keyword = null;
    }
    returning |= keyword == Keyword.RETURNING;
    advises |= previousKeyword == Keyword.EXPLAIN && lexer.isWord("ADVICE");
    if (keyword != null && firstKeyword == Keyword.WITH && followsWithList(keyword)) {
      firstKeyword = keyword;
    }
    if (!started && lexer.kind == Lexer.Kind.WORD) {
      started = true;
      firstKeyword = keyword;
      verb = keyword;
    }
    if (keyword != null) {
      enterClause(keyword);
      valueMayFollow =
          Keyword.BEFORE_VALUE.contains(keyword)
              || (keyword == Keyword.KEY && previousKeyword == Keyword.CONTAINS);
    } else if (lexer.is('(') || lexer.is('[') || lexer.is('{')) {
      outerScopes.push(scope);
      Limit.NESTING.check(outerScopes.size());
      valueMayFollow |=
          lexer.is('[')
              || (previousKeyword != null && Keyword.BEFORE_VALUES.contains(previousKeyword));
      scope = new Scope(scope.takesLiterals(), valueMayFollow);
    } else if (lexer.is(')') || lexer.is(']') || lexer.is('}')) {
      scope = outerScopes.isEmpty() ? scope : outerScopes.pop();
      valueMayFollow = false;
    } else if (lexer.is(',')) {
      valueMayFollow = scope.holdsValues();
    } else {
      valueMayFollow = lexer.kind == Lexer.Kind.SYMBOL && OPERATORS.indexOf(lexer.firstChar()) >= 0;
    }
    afterValue =
        lexer.kind == Lexer.Kind.SYMBOL
            ? lexer.is(')') || lexer.is(']')
            : !valueMayFollow && keyword != Keyword.SELECT;
    previousKeyword = keyword;
    previousStart = lexer.start;
  }

  /** The word starts a clause if it follows the end of a name or a value. */
  private boolean startsReturning() {
    if (!outerScopes.isEmpty() || verb == null || !Keyword.START_WRITE.contains(verb)) {
      return false;
    } else if (previousStart < 0) {
      return true;
    }
    Lexer previous = new Lexer(sql);
    previous.rewind(previousStart);
    previous.advance();
    return previous.kind == Lexer.Kind.SYMBOL
        ? previous.is(')') || previous.is(']') || previous.is('}')
        : BEFORE_NAME.stream().noneMatch(previous::isWord);
  }

  /** Says whether this is the verb of what a leading WITH belongs to. */
  private boolean followsWithList(Keyword keyword) {
    return outerScopes.isEmpty()
        && previousStart >= 0
        && sql.charAt(previousStart) == ')'
        && (keyword == Keyword.SELECT || Keyword.START_WRITE.contains(keyword));
  }

  private void enterClause(Keyword keyword) {
    // Neither IS DISTINCT FROM nor DISTINCT ON starts a clause.
    if ((keyword == Keyword.FROM || keyword == Keyword.ON) && previousKeyword == Keyword.DISTINCT) {
      return;
    }
    if (Keyword.KEEP_LITERALS.contains(keyword) || Keyword.TAKE_LITERALS.contains(keyword)) {
      repeatsColumns = Keyword.REPEAT_COLUMNS.contains(keyword);
    }
    if (Keyword.START_WRITE.contains(keyword) && startsWrite(keyword)) {
      verb = keyword;
      afterIf = false;
      inUpdateWhere = false;
      // DELETE can name an element.
      scope = new Scope(keyword == Keyword.DELETE, false);
    } else if (Keyword.KEEP_LITERALS.contains(keyword)) {
      scope = new Scope(false, false);
    } else if (keyword == Keyword.VALUES && verb == Keyword.INSERT) {
      scope = new Scope(outerScopes.isEmpty(), true);
    } else if (keyword == Keyword.IF && (verb == Keyword.UPDATE || verb == Keyword.DELETE)) {
      scope = new Scope(true, false);
      afterIf = true;
    } else if (Keyword.TAKE_LITERALS.contains(keyword) && takesArguments()) {
      inUpdateWhere |= keyword == Keyword.WHERE && verb == Keyword.UPDATE && outerScopes.isEmpty();
      scope = new Scope(true, false);
    }
  }

  private boolean startsWrite(Keyword keyword) {
    return outerScopes.isEmpty()
        && (firstKeyword == keyword
            || firstKeyword == Keyword.BEGIN
            || firstKeyword == Keyword.EXPLAIN);
  }

  private boolean takesArguments() {
    return firstKeyword != null
        && (firstKeyword == Keyword.BEGIN
            || Keyword.START_QUERY.contains(firstKeyword)
            || Keyword.START_WRITE.contains(firstKeyword));
  }
}
