package io.ringsql.adapter.parse.shape;

import io.ringsql.storage.error.RingSqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Cuts a script into statements at its semicolons. A batch of CQL is one statement. */
public final class ScriptSplitter {
  /** One statement, without its semicolon, and the line on which it starts. */
  public record Statement(String sql, int line) {}

  private ScriptSplitter() {}

  /** Says whether text that is being typed ends with the semicolon that ends a statement. */
  public static boolean isComplete(String text) {
    Lexer lexer = new Lexer(text);
    boolean complete = false;
    while (true) {
      try {
        if (!lexer.advance()) {
          return complete;
        }
        complete = lexer.kind == Lexer.Kind.COMMENT ? complete : lexer.endsStatement();
      } catch (RingSqlException e) {
        if (lexer.isUnclosed()) {
          return false;
        }
        // Running the statement will report the bad token.
        complete = false;
      }
    }
  }

  public static List<Statement> split(String script) {
    List<Statement> statements = new ArrayList<>();
    int[] bounds = bounds(script);
    int line = 1;
    int lineCountedTo = 0;
    for (int i = 0; i < bounds.length; i += 2) {
      for (; lineCountedTo < bounds[i]; lineCountedTo++) {
        line += script.charAt(lineCountedTo) == '\n' ? 1 : 0;
      }
      statements.add(new Statement(script.substring(bounds[i], bounds[i + 1]), line));
    }
    return statements;
  }

  /** Returns two numbers for each statement: where it starts, and where it ends. */
  public static int[] bounds(String script) {
    IntStream.Builder bounds = IntStream.builder();
    Lexer lexer = new Lexer(script);
    while (lexer.advance()) {
      if ((lexer.kind == Lexer.Kind.COMMENT && !Hints.isHint(lexer.text())) || lexer.is(';')) {
        continue;
      }
      bounds.add(lexer.start);
      int end = lexer.end;
      while (lexer.advance() && !lexer.endsStatement()) {
        end = lexer.end;
      }
      bounds.add(end);
    }
    return bounds.build().toArray();
  }
}
