package io.ringsql.adapter.parse.shape;

import io.ringsql.storage.error.RingSqlException;
import java.util.UUID;

/** SQL text without its values, for a log. Many clients write their parameters into the text. */
public final class MaskedSql {
  private MaskedSql() {}

  /** Puts {@code ?} for each constant, and {@code ...} for a rest that cannot be read. */
  public static String of(String sql) {
    StringBuilder masked = new StringBuilder();
    Lexer token = new Lexer(sql);
    int copied = 0;
    try {
      while (token.advance()) {
        masked.append(sql, copied, token.start).append(isConstant(token) ? "?" : token.text());
        copied = token.end;
      }
      return masked.toString();
    } catch (RingSqlException cutOrWrong) {
      return masked + " ...";
    }
  }

  private static boolean isConstant(Lexer token) {
    return switch (token.kind) {
      case NUMBER, STRING, UUID, BLOB, DURATION -> true;
      case QUOTED -> token.firstChar() != '"';
      default -> false;
    };
  }
}
