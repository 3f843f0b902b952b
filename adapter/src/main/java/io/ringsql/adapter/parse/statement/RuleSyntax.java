package io.ringsql.adapter.parse.statement;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * An expression or a query that the schema will keep, with its tokens, from which its text is made.
 */
public record RuleSyntax(SqlNode node, List<Word> words) {
  /** Returns the text on one line, without comments. */
  public String text() {
    return words.stream()
        .map(word -> (word.spaced ? " " : "") + word.image)
        .collect(Collectors.joining())
        .strip();
  }

  /** A token. It is {@code spaced} if blanks or comments come before it. */
  public record Word(String image, int line, int column, boolean spaced) {
    public boolean isAt(SqlParserPos position) {
      return line == position.getLineNum() && column == position.getColumnNum();
    }

    public boolean isWithin(SqlParserPos span) {
      return (line > span.getLineNum()
              || (line == span.getLineNum() && column >= span.getColumnNum()))
          && (line < span.getEndLineNum()
              || (line == span.getEndLineNum() && column <= span.getEndColumnNum()));
    }
  }
}
