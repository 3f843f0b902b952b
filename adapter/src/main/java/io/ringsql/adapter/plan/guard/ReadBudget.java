package io.ringsql.adapter.plan.guard;

import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.security.Rights;

/**
 * The rows that one statement may still examine. A write runs several queries, which share it. One
 * thread at a time uses it.
 */
public final class ReadBudget {
  private final long maxReadRows;
  private final long maxScanRows;
  private final Rights rights;
  private long examined;

  public ReadBudget(Settings settings) {
    this.maxReadRows = settings.maxReadRows();
    this.maxScanRows = settings.maxScanRows();
    this.rights = settings.rights();
  }

  /** Says whether the statement as a whole has a bound. */
  public boolean isBounded() {
    return maxReadRows != Long.MAX_VALUE;
  }

  /** Returns how many more rows the statement may examine. */
  public long left() {
    return maxReadRows - examined;
  }

  /** Returns how many more rows a scan may examine, after the {@code scanned} that it has. */
  public long leftForScan(long scanned) {
    return Math.min(left(), maxScanRows - scanned);
  }

  /** Counts rows that a read has examined, and fails once the statement has too many. */
  public void spend(Table table, long rows) {
    examined += rows;
    if (examined > maxReadRows) {
      throw SqlState.SCAN_BUDGET_EXCEEDED.error(
          "The statement was stopped in its read of %s, after examining more than %,d rows in all"
              + " (maxReadRows)",
          rights.nameOf(table), maxReadRows);
    }
  }

  /** Fails a scan that has examined more rows than any one scan may. */
  public void checkScan(Table table, long scanned) {
    if (scanned > maxScanRows) {
      throw SqlState.SCAN_BUDGET_EXCEEDED.error(
          "The scan of %s was stopped after examining more than %,d rows (maxScanRows)",
          rights.nameOf(table), maxScanRows);
    }
  }
}
