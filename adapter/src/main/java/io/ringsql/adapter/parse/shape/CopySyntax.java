package io.ringsql.adapter.parse.shape;

import io.ringsql.adapter.parse.statement.TableName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL's COPY, whose rows travel on the connection. Only its protocol can run one.
 *
 * @param table null if a query gives the rows
 * @param columns empty for all
 * @param query what gives the rows of COPY TO, also for a table; null for COPY FROM
 * @param options by their names in the newer syntax, in lower case
 */
public record CopySyntax(
    @Nullable TableName table,
    List<String> columns,
    @Nullable String query,
    Map<String, Option> options) {
  /** What follows an option's name: a word, a number or a string, columns, a star or nothing. */
  public record Option(@Nullable String text, List<String> columns, boolean isStar) {
    static final Option BARE = new Option(null, List.of(), false);
    static final Option STAR = new Option(null, List.of(), true);

    static Option of(String text) {
      return new Option(text, List.of(), false);
    }
  }

  public static CopySyntax parse(String sql) {
    return new CopyParser(sql).statement();
  }
}
