package io.ringsql.tools.output;

import io.ringsql.storage.error.SqlState;
import java.io.PrintWriter;
import java.sql.SQLWarning;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Where a command writes: what was asked for to {@code out}, and remarks on it to {@code err}. */
public record Console(PrintWriter out, PrintWriter err) {
  public void remark(String line) {
    out.flush();
    err.println(line);
    err.flush();
  }

  /** Remarks on each warning of a chain. */
  public void warn(@Nullable SQLWarning first) {
    for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
      remark("Warning " + warning.getSQLState() + ": " + warning.getMessage());
    }
  }

  /** Fails if output is being lost, as it is on a full disk or a closed pipe. */
  public void checkOutput() {
    if (out.checkError()) {
      throw SqlState.IO_ERROR.error("Cannot write to standard output");
    }
  }

  /** Returns a count with its noun, such as {@code 1 row} or {@code 1,024 rows}. */
  public static String rows(long count) {
    return String.format(Locale.ROOT, count == 1 ? "%d row" : "%,d rows", count);
  }
}
