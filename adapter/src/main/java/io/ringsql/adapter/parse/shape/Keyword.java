package io.ringsql.adapter.parse.shape;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The words that tell a {@link ClauseTracker} where it is. */
enum Keyword {
  SELECT,
  FROM,
  JOIN,
  PIVOT,
  UNPIVOT,
  GROUP,
  ORDER,
  WINDOW,
  WHERE,
  ON,
  HAVING,
  IF,
  SET,
  VALUES,
  LIMIT,
  OFFSET,
  FETCH,
  USING,
  AND,
  OR,
  NOT,
  BETWEEN,
  LIKE,
  ILIKE,
  FIRST,
  NEXT,
  TTL,
  TIMESTAMP,
  IN,
  ROW,
  CAST,
  ARRAY,
  MAP,
  DISTINCT,
  WITH,
  TABLE,
  EXPLAIN,
  INSERT,
  UPDATE,
  DELETE,
  SHOW,
  DESCRIBE,
  DESC,
  BEGIN,
  JSON,
  CONTAINS,
  KEY,
  RETURNING;

  /** After these, a literal may have to match another, or stand for a column's position. */
  static final Set<Keyword> KEEP_LITERALS =
      EnumSet.of(SELECT, FROM, JOIN, PIVOT, UNPIVOT, GROUP, ORDER, WINDOW, RETURNING);

  static final Set<Keyword> REPEAT_COLUMNS = EnumSet.of(GROUP, HAVING, ORDER);

  /** CQL takes these as names, so before {@code =} they start no clause. */
  static final Set<Keyword> ALSO_NAMES = EnumSet.of(JOIN, PIVOT, UNPIVOT, GROUP, WINDOW);

  /** After these, a literal is only a value. */
  static final Set<Keyword> TAKE_LITERALS =
      EnumSet.of(WHERE, ON, HAVING, SET, LIMIT, OFFSET, FETCH, USING);

  /** What follows one of these can be any value, even in brackets. */
  static final Set<Keyword> BEFORE_VALUE =
      EnumSet.of(
          WHERE, ON, HAVING, VALUES, LIMIT, OFFSET, AND, OR, BETWEEN, LIKE, ILIKE, FIRST, NEXT, TTL,
          TIMESTAMP, CONTAINS);

  /** The brackets after one of these hold values, unlike those of a function or a type. */
  static final Set<Keyword> BEFORE_VALUES = EnumSet.of(NOT, IN, ROW, CAST, ARRAY, MAP);

  static final Set<Keyword> START_QUERY =
      EnumSet.of(SELECT, WITH, VALUES, TABLE, EXPLAIN, SHOW, DESCRIBE, DESC);
  static final Set<Keyword> START_WRITE = EnumSet.of(INSERT, UPDATE, DELETE);

  private static final List<List<Keyword>> BY_INITIAL =
      IntStream.rangeClosed('A', 'Z')
          .mapToObj(c -> Arrays.stream(values()).filter(k -> k.name().charAt(0) == c).toList())
          .toList();

  /** Returns the keyword that the lexer is at, if it is at one. */
  static @Nullable Keyword at(Lexer lexer) {
    int initial = Character.toUpperCase(lexer.firstChar()) - 'A';
    if (initial >= 0 && initial < BY_INITIAL.size()) {
      for (Keyword keyword : BY_INITIAL.get(initial)) {
        if (lexer.isWord(keyword.name())) {
          return keyword;
        }
      }
    }
    return null;
  }
}
