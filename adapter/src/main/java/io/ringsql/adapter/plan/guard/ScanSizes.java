package io.ringsql.adapter.plan.guard;

import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.math.LongMath;
import io.ringsql.adapter.plan.access.Access;
import io.ringsql.adapter.plan.estimate.TableStatistics;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Table;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.NumberFormat;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** The sizes of one rejection's tables. It waits only briefly for them, and never fails. */
public final class ScanSizes {
  /** The most that a table may hold for the guard to suggest that everyone may scan it. */
  private static final long SMALL_ROWS = 10_000;

  private static final long SMALL_BYTES = 16 << 20;

  private static final Duration PATIENCE = Duration.ofMillis(300);
  private static final long CHEAP_ROWS = 1_000;
  private static final List<String> UNITS = List.of("bytes", "kB", "MB", "GB", "TB");

  /**
   * Keeps a client that repeats a rejected statement from loading the store. Weak keys are compared
   * by identity, so the tables of two stores never meet.
   */
  private static final Cache<Table, TableSize> RECENT =
      CacheBuilder.newBuilder().weakKeys().expireAfterWrite(10, TimeUnit.SECONDS).build();

  private final Store store;
  private final long deadline = System.nanoTime() + PATIENCE.toNanos();

  ScanSizes(Store store) {
    this.store = store;
  }

  /** Returns the size of what a scan of {@code table} reads. */
  TableSize of(Table table) {
    TableSize size = RECENT.getIfPresent(table);
    Duration left = Duration.ofNanos(deadline - System.nanoTime());
    if (size != null || left.toMillis() <= 0) {
      return size == null ? TableSize.UNKNOWN : size;
    }
    try {
      size = store.estimateSize(TableStatistics.stored(store, table), left);
    } catch (RingSqlException e) {
      size = TableSize.UNKNOWN;
    }
    // A table that was nearly empty may be in the middle of its first load.
    if (size.rows() == null || size.rows() > CHEAP_ROWS) {
      RECENT.put(table, size);
    }
    return size;
  }

  public static boolean isSmall(TableSize size) {
    return size.rows() != null
        && size.rows() <= SMALL_ROWS
        && (size.bytes() == null || size.bytes() <= SMALL_BYTES);
  }

  /** Returns the part of a table that a scan reads, if its limits end it before the last row. */
  static TableSize readBy(Access scan, TableSize table) {
    ReadRequest request = scan.request();
    if (request == null || !request.filter().equals(Filter.ALL) || request.table().view() != null) {
      return table;
    }
    long most = request.limit();
    if (request.partitionLimit() != ReadRequest.UNLIMITED) {
      if (table.partitions() == null) {
        return TableSize.UNKNOWN;
      }
      long ends = table.partitions() * (scan.bothEnds() ? 2 : 1);
      most = Math.min(most, LongMath.saturatedMultiply(ends, request.partitionLimit()));
    }
    if (most < requireNonNullElse(table.rows(), table.rowsSeen())) {
      return new TableSize(most, null, null, null, 0);
    }
    return table.rows() != null || most == ReadRequest.UNLIMITED
        ? table
        : new TableSize(null, null, null, null, table.rowsSeen());
  }

  /** Returns a sentence with a space before it, or nothing if the size is unknown. */
  public static String sentence(TableSize size) {
    String form = " Scanning it would read %s.";
    Long rows = size.rows();
    Long bytes = size.bytes();
    if (rows != null) {
      String count = "about " + rounded(rows) + (rows == 1 ? " row" : " rows");
      return form.formatted(
          bytes == null || bytes == 0 ? count : count + " (" + inUnits(bytes) + ")");
    } else if (bytes != null) {
      return form.formatted("about " + inUnits(bytes));
    }
    return size.rowsSeen() > 1
        ? form.formatted(String.format(Locale.ROOT, "more than %,d rows", size.rowsSeen() - 1))
        : "";
  }

  private static String inUnits(long bytes) {
    double amount = (double) bytes;
    int unit = 0;
    for (; amount >= 995 && unit < UNITS.size() - 1; unit++) {
      amount /= 1000;
    }
    return rounded(amount) + " " + UNITS.get(unit);
  }

  /** Writes an estimate, with two digits. */
  public static String rounded(double amount) {
    return NumberFormat.getInstance(Locale.ROOT)
        .format(BigDecimal.valueOf(amount).round(new MathContext(2)));
  }
}
