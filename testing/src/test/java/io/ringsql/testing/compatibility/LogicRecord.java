package io.ringsql.testing.compatibility;

import java.util.List;

/** One step of a sqllogictest file. */
sealed interface LogicRecord {
  int line();

  String sql();

  record Update(int line, String sql, boolean mustFail) implements LogicRecord {}

  /**
   * A query and its answer.
   *
   * @param types a letter for each column: I for integer, R for real or T for text
   * @param sort {@code nosort}, {@code rowsort} or {@code valuesort}
   * @param expected a value a line, or one line with their count and hash
   */
  record Query(int line, String sql, String types, String sort, List<String> expected)
      implements LogicRecord {}
}
