package io.ringsql.adapter.session.history;

import io.ringsql.adapter.plan.access.AccessKind;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One execution or batch that has ended.
 *
 * @param keyspace the session's keyspace when the statement started
 * @param text as it was written, up to a limit. It holds no parameter's value
 * @param reads each distinct read of a stored table that the guard checked
 * @param written the table whose rows it was to change, if any
 * @param rows how many rows the caller took, or how many are known to be changed
 * @param elapsed for a query, the time until its rows ended or were closed
 * @param failure null if it succeeded
 */
public record FinishedStatement(
    Instant started,
    @Nullable String user,
    @Nullable String keyspace,
    String text,
    List<Read> reads,
    @Nullable Table written,
    long rows,
    Duration elapsed,
    Verdict verdict,
    @Nullable SqlState failure) {
  public static final int MAX_CHARACTERS = 1000;

  /** Advice needs the whole text of a rejected or flagged statement. */
  public static final int MAX_SCAN_CHARACTERS = 10_000;

  private static final String CUT = "...";
  private static final Pattern SET_AND_VALUE =
      Pattern.compile(
          "(?is)\\A((?:\\s++|--[^\\n]*+|/\\*.*?\\*/)*+SET\\s++(?:SESSION\\s++|LOCAL\\s++)?[\\w\"]++).+");

  /** How a statement read one table. */
  public record Read(Table table, AccessKind kind) {}

  /** Returns the widest access kind among the reads, or empty if there were none. */
  public Optional<AccessKind> widestAccess() {
    return reads.stream().map(Read::kind).max(Comparator.naturalOrder());
  }

  FinishedStatement keepingReads(Predicate<Table> kept) {
    List<Read> some = reads.stream().filter(read -> kept.test(read.table())).toList();
    return new FinishedStatement(
        started, user, keyspace, text, some, written, rows, elapsed, verdict, failure);
  }

  /** Shortens the SQL. A failed SET also has its value removed, since that may be a password. */
  static String excerpt(String sql, boolean failed, Verdict verdict) {
    String excerpt = excerpt(sql, verdict == Verdict.PASSED ? MAX_CHARACTERS : MAX_SCAN_CHARACTERS);
    return failed ? SET_AND_VALUE.matcher(excerpt).replaceFirst("$1 " + CUT) : excerpt;
  }

  private static String excerpt(String sql, int limit) {
    if (sql.length() <= limit) {
      return sql;
    }
    int end = limit - CUT.length();
    return sql.substring(0, Character.isLowSurrogate(sql.charAt(end)) ? end - 1 : end) + CUT;
  }
}
