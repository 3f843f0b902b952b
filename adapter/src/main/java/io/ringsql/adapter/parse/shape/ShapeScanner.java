package io.ringsql.adapter.parse.shape;

import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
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

  /** A shorter list plans quickly as it is, and more rules can make use of it. */
  private static final int MIN_TUPLES_TO_TAKE = 1000;

  private final String sql;
  private final boolean lifts;
  private final boolean isPostgres;
  private final Lexer lexer;
  private final StringBuilder text;
  private final List<Argument> arguments = new ArrayList<>();
  private final ClauseTracker clause;
  private boolean ended;
  private boolean fullScanHint;
  private int parameterCount;

  /** The argument of each {@code $n} that a query has in its columns or keys. */
  private final Map<Integer, Integer> selected = new HashMap<>();

  private int copiedTo;

  ShapeScanner(String sql, boolean lifts, Protocol protocol) {
    Limit.SQL_TEXT.check(sql.length());
    this.sql = sql;
    this.lifts = lifts;
    this.isPostgres = protocol == Protocol.POSTGRES;
    this.lexer = new Lexer(sql, isPostgres);
    this.clause = new ClauseTracker(sql, lexer);
    this.text = new StringBuilder(sql.length());
  }

  Shape scan() {
    while (lexer.advance()) {
      if (lexer.kind == Lexer.Kind.COMMENT) {
        dropComment();
      } else if (lexer.endsStatement()) {
        ended = clause.hasStarted();
        replace(lexer.start, " ");
      } else if (ended) {
        throw SqlState.SYNTAX_ERROR.error(
            "Only one statement can run at a time, but another starts on line %d",
            lexer.lineAt(0, 1));
      } else if (isNationalPrefix()) {
        replace(lexer.start, " ");
      } else if (lexer.isWord("ALLOW") && !clause.isAfter(Keyword.FROM)) {
        takeAllowFiltering();
      } else if (takeValue()) {
        clause.followValue();
      } else if (isPostgres && lexer.is('?')) {
        nameKeyOperator();
      } else {
        if (lexer.isDollarQuoted()) {
          // The grammar knows only quotes. The blanks keep what follows in its column.
          String blanks = " ".repeat(lexer.dollarQuoteLength() - 1);
          replace(lexer.start, blanks + "'" + lexer.unquoted().replace("'", "''") + "'" + blanks);
        } else if (lexer.hasEscapes()) {
          replaceToken(" '" + lexer.unquoted().replace("'", "''") + "'");
        }
        clause.follow();
      }
    }
    text.append(sql, copiedTo, sql.length());
    return new Shape(
        text.toString(),
        arguments,
        isPostgres ? highestParameter() : parameterCount,
        fullScanHint,
        clause.returnsRows(),
        clause.changesRows());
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
    if (isPostgres && comment.startsWith("//")) {
      // CQL's comment would turn 4 // 2 into 4, where PostgreSQL has an error.
      throw SqlState.SYNTAX_ERROR.error("There is no operator //. A comment starts with --");
    }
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
      clause.follow();
    }
  }

  /** Spells out jsonb's ?, ?| or ?&, since in a shape's text every ? is an argument. */
  private void nameKeyOperator() {
    if (!clause.isAfterValue()) {
      throw SqlState.SYNTAX_ERROR.error(
          "Syntax error on line %d: write parameters as $1, $2 and so on", lexer.lineAt(0, 1));
    }
    int start = lexer.start;
    String suffix =
        sql.startsWith("|", lexer.end) ? "_any" : sql.startsWith("&", lexer.end) ? "_all" : "";
    if (!suffix.isEmpty()) {
      lexer.advance();
    }
    replace(start, " OPERATOR(jsonb_exists" + suffix + ")");
    clause.follow();
  }

  /** All text is Unicode, but Calcite takes {@code N'...'} to be Latin-1. */
  private boolean isNationalPrefix() {
    return sql.regionMatches(true, lexer.start, "N'", 0, 2);
  }

  /** Makes an argument of what starts at this token, if it can be one. */
  private boolean takeValue() {
    int start = lexer.start;
    if (clause.isAfterInsertJson() && takeJson()) {
      return true;
    } else if (lexer.isParameter()) {
      takeParameter();
      return true;
    }
    boolean isList = clause.startsInList();
    if (!lifts || !clause.takesLiterals() || !(isList || clause.valueMayFollow())) {
      return false;
    }
    if (isList && lexer.peek() == '(') {
      return takeTuples();
    }
    ArgumentReader reader = new ArgumentReader(lexer, parameterCount, clause.isInUpdateWhere());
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
    Integer earlier = clause.repeatsColumns() ? selected.get(index) : null;
    if (earlier != null) {
      replaceToken(Shape.REPEAT + earlier);
      return;
    } else if (isPostgres) {
      if (clause.isInColumnsOrKeys()) {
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
    if (isPostgres && lexer.is('(') && lexer.peek() == '\'') {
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
    Argument.InList list =
        new ArgumentReader(lexer, parameterCount, clause.isInUpdateWhere()).inList();
    parameterCount += list == null ? 0 : list.parameterCount();
    return list;
  }

  /** Puts {@code replacement} in place of the text from {@code start} to the end of this token. */
  private void replace(int start, String replacement) {
    text.append(sql, copiedTo, start).append(replacement);
    copiedTo = lexer.end;
  }
}
