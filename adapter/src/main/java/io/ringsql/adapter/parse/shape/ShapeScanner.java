package io.ringsql.adapter.parse.shape;

import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds a statement's {@link Shape} in one pass over its text, which costs far less than parsing.
 *
 * <p>It need not know the whole grammar. A literal that it leaves in only costs a plan, and where
 * it takes out one that had to stay, planning fails and the verbatim shape is planned instead.
 */
final class ShapeScanner {

  private static final String OPERATORS = "=<>+-*/%|:";

  /** A shorter list plans quickly as it is, and more rules can make use of it. */
  private static final int MIN_TUPLES_TO_TAKE = 1000;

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
  private final boolean lifts;
  private final boolean numbersParameters;
  private final Lexer lexer;
  private final StringBuilder text;
  private final List<Argument> arguments = new ArrayList<>();
  private final Deque<Scope> outerScopes = new ArrayDeque<>();
  private Scope scope = new Scope(false, true);
  private @Nullable Keyword firstKeyword;

  /** The first keyword, or in a batch or under EXPLAIN that of the current write. */
  private @Nullable Keyword verb;

  private @Nullable Keyword previousKeyword;
  private boolean started;
  private boolean ended;
  private boolean valueMayFollow;
  private boolean fullScanHint;
  private boolean returning;

  /** Advice depends on a query's literals, and may repeat its text. */
  private boolean advises;

  /** Where the last token starts, unless it was a value. */
  private int previousStart = -1;

  /** After IF, a NULL in a list matches a NULL, so the list's values stay apart. */
  private boolean afterIf;

  private boolean inUpdateWhere;
  private int parameterCount;

  /** The argument of each {@code $n} that a query has in its columns or keys. */
  private final Map<Integer, Integer> selected = new HashMap<>();

  /** Here an expression may have to match a selected one, parameters and all. */
  private boolean repeatsColumns;

  private int copiedTo;

  ShapeScanner(String sql, boolean lifts, Protocol protocol) {
    Limit.SQL_TEXT.check(sql.length());
    this.sql = sql;
    this.lifts = lifts;
    this.numbersParameters = protocol == Protocol.POSTGRES;
    this.lexer = new Lexer(sql, numbersParameters);
    this.text = new StringBuilder(sql.length());
  }

  Shape scan() {
    while (lexer.advance()) {
      if (lexer.kind == Lexer.Kind.COMMENT) {
        dropComment();
      } else if (lexer.endsStatement()) {
        ended = started;
        replace(lexer.start, " ");
      } else if (ended) {
        throw SqlState.SYNTAX_ERROR.error(
            "Only one statement can run at a time, but another starts on line %d",
            lexer.lineAt(0, 1));
      } else if (isNationalPrefix()) {
        replace(lexer.start, " ");
      } else if (lexer.isWord("ALLOW") && previousKeyword != Keyword.FROM) {
        takeAllowFiltering();
      } else if (takeValue()) {
        previousKeyword = null;
        previousStart = -1;
        valueMayFollow = false;
      } else {
        if (lexer.isDollarQuoted()) {
          // The grammar knows only quotes. The blanks keep what follows in its column.
          String blanks = " ".repeat(lexer.dollarQuoteLength() - 1);
          replace(lexer.start, blanks + "'" + lexer.unquoted().replace("'", "''") + "'" + blanks);
        } else if (lexer.hasEscapes()) {
          replaceToken(" '" + lexer.unquoted().replace("'", "''") + "'");
        }
        follow();
      }
    }
    text.append(sql, copiedTo, sql.length());
    boolean changesRows = firstKeyword != null && Keyword.START_WRITE.contains(firstKeyword);
    boolean isQuery = firstKeyword != null && Keyword.START_QUERY.contains(firstKeyword);
    return new Shape(
        text.toString(),
        arguments,
        numbersParameters ? highestParameter() : parameterCount,
        fullScanHint,
        isQuery || (changesRows && returning),
        changesRows);
  }

  private int highestParameter() {
    return arguments.stream()
        .flatMap(argument -> argument.parameterUses(ValueType.ANY).stream())
        .mapToInt(use -> use.index() + 1)
        .max()
        .orElse(0);
  }

  private void dropComment() {
    String comment = lexer.text();
    fullScanHint |= Hints.allowsFullScan(comment);
    replace(lexer.start, lifts ? " " : blanks(comment));
  }

  /** CQL's form of the hint ends a query. Anywhere else, its words are a name and an alias. */
  private void takeAllowFiltering() {
    int start = lexer.start;
    boolean isHint = lexer.advance() && lexer.isWord("FILTERING");
    int end = lexer.end;
    if (isHint
        && (!lexer.advance()
            || lexer.is(';')
            || lexer.is(')')
            || lexer.isWord("USING")
            || lexer.isWord("RETURNING")
            || lexer.isWord("ON")
            || lexer.kind == Lexer.Kind.COMMENT)) {
      fullScanHint = true;
      lexer.rewind(end);
      replace(start, blanks(sql.substring(start, end)));
    } else {
      lexer.rewind(start);
      lexer.advance();
      follow();
    }
  }

  /** All text is Unicode, but Calcite takes {@code N'...'} to be Latin-1. */
  private boolean isNationalPrefix() {
    return sql.regionMatches(true, lexer.start, "N'", 0, 2);
  }

  /** Makes an argument of what starts at this token, if it can be one. */
  private boolean takeValue() {
    int start = lexer.start;
    if (verb == Keyword.INSERT && previousKeyword == Keyword.JSON && takeJson()) {
      return true;
    } else if (lexer.isParameter()) {
      takeParameter();
      return true;
    } else if (lexer.is('?')) {
      throw SqlState.SYNTAX_ERROR.error(
          "Syntax error on line %d: write parameters as $1, $2 and so on. For jsonb's operator ?, write jsonb_exists(value, key)",
          lexer.lineAt(0, 1));
    }
    boolean isList = previousKeyword == Keyword.IN && lexer.is('(') && !afterIf;
    if (!lifts || advises || !scope.takesLiterals() || !(isList || valueMayFollow)) {
      return false;
    }
    if (isList && lexer.peek() == '(') {
      return takeTuples();
    }
    ArgumentReader reader = new ArgumentReader(lexer, parameterCount, inUpdateWhere);
    Argument argument = isList ? reader.inList() : reader.value();
    if (argument == null) {
      lexer.rewind(start);
      lexer.advance();
      return false;
    }
    add(argument);
    String place = lexer.kind == Lexer.Kind.DURATION ? " CAST(? AS duration)" : "?";
    replace(start, isList ? "(\"" + Shape.LIST_ITEMS + "\"(?))" : place);
    return true;
  }

  private void takeParameter() {
    int index = lexer.parameterIndex(parameterCount++);
    Integer earlier = repeatsColumns && !advises ? selected.get(index) : null;
    if (earlier != null) {
      replaceToken(Shape.REPEAT + earlier);
      return;
    } else if (numbersParameters) {
      if (!scope.takesLiterals() && (verb == null || Keyword.START_QUERY.contains(verb))) {
        selected.putIfAbsent(index, arguments.size());
      }
      replaceToken("?");
    }
    arguments.add(new Argument.Parameter(index));
  }

  /** A verbatim shape gets blanks too, which keep what follows in its column. */
  private void replaceToken(String replacement) {
    String token = lexer.text();
    replace(
        lexer.start,
        lifts
            ? replacement
            : replacement
                + blanks(token.substring(Math.min(token.length(), replacement.length()))));
  }

  /** The plan of INSERT JSON needs its text as an argument, so even a verbatim shape takes it. */
  private boolean takeJson() {
    if (numbersParameters && lexer.is('(') && lexer.peek() == '\'') {
      return takeJsonInBrackets();
    }
    if (lexer.isParameter()) {
      add(new Argument.JsonRow(new Argument.Parameter(lexer.parameterIndex(parameterCount))));
    } else if (lexer.kind == Lexer.Kind.STRING) {
      add(new Argument.JsonRow(new Argument.Literal(lexer.unquoted())));
    } else {
      return false;
    }
    replaceToken("?");
    return true;
  }

  /** pgJDBC puts brackets around a parameter's value when it writes that into the text. */
  private boolean takeJsonInBrackets() {
    int start = lexer.start;
    lexer.advance();
    String json = lexer.unquoted();
    if (lexer.advance() && lexer.is(')')) {
      add(new Argument.JsonRow(new Argument.Literal(json)));
      replace(start, lifts ? "?" : "?" + blanks(sql.substring(start + 1, lexer.end)));
      return true;
    }
    lexer.rewind(start);
    lexer.advance();
    return false;
  }

  private void add(Argument argument) {
    arguments.add(argument);
    parameterCount += argument.parameterCount();
  }

  private static String blanks(String text) {
    return text.replaceAll("[^\\r\\n]", " ");
  }

  /** Makes one argument of each column of a long list of tuples. */
  private boolean takeTuples() {
    int start = lexer.start;
    int parametersBefore = parameterCount;
    List<Argument.InList> tuples = readTuples();
    if (tuples.size() < MIN_TUPLES_TO_TAKE) {
      parameterCount = parametersBefore;
      lexer.rewind(start);
      lexer.advance();
      return false;
    }
    int width = tuples.get(0).items().size();
    for (int i = 0; i < width; i++) {
      int column = i;
      arguments.add(
          new Argument.InList(tuples.stream().map(tuple -> tuple.items().get(column)).toList()));
    }
    replace(start, "(\"" + Shape.TUPLE_COLUMNS + "\"(?" + ", ?".repeat(width - 1) + "))");
    return true;
  }

  /** Returns no tuples unless all have one width and hold only literals and parameters. */
  private List<Argument.InList> readTuples() {
    List<Argument.InList> tuples = new ArrayList<>();
    do {
      Argument.InList tuple = lexer.advance() && lexer.is('(') ? readList() : null;
      if (tuple == null
          || tuple.items().isEmpty()
          || (!tuples.isEmpty() && tuple.items().size() != tuples.get(0).items().size())) {
        return List.of();
      }
      tuples.add(tuple);
    } while (lexer.advance() && lexer.is(','));
    return lexer.is(')') ? tuples : List.of();
  }

  private Argument.@Nullable InList readList() {
    Argument.InList list = new ArgumentReader(lexer, parameterCount, inUpdateWhere).inList();
    parameterCount += list == null ? 0 : list.parameterCount();
    return list;
  }

  /** Keeps track of the clause and the brackets that the next token is in. */
  private void follow() {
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

  /** Puts {@code replacement} in place of the text from {@code start} to the end of this token. */
  private void replace(int start, String replacement) {
    text.append(sql, copiedTo, start).append(replacement);
    copiedTo = lexer.end;
  }
}
