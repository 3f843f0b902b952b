package io.ringsql.adapter.plan.estimate;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.google.common.primitives.Longs;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.ViewQuery;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The sizes and samples of tables, kept for the whole process. Weak keys are compared by identity,
 * so the tables of two stores never meet, and a changed or truncated table starts anew. A store's
 * failure only leaves the answer unknown.
 */
public final class TableStatistics {
  /**
   * For tests: the rows that every table is taken to have. With {@code .keyspace.table} appended,
   * it is about one table.
   */
  public static final String ASSUMED_ROWS = "ringsql.assumedRows";

  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final long MIN_AGE_MILLIS = 1_000;
  private static final long UNKNOWN_AGE_MILLIS = 10_000;
  private static final long MAX_AGE_MILLIS = 300_000;

  /** One answer of a store. A sample lasts as long as the answer that it was taken for. */
  private record Answer(@Nullable TableCount count) {
    /** The more rows a table has, the longer it takes to change much. */
    Duration maxAge() {
      long millis = count == null ? UNKNOWN_AGE_MILLIS : (long) count.rows();
      return Duration.ofMillis(Longs.constrainToRange(millis, MIN_AGE_MILLIS, MAX_AGE_MILLIS));
    }
  }

  private static final Cache<Table, Answer> ANSWERS =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .weakKeys()
          .expireAfter(Expiry.<Table, Answer>creating((table, answer) -> answer.maxAge()))
          .build();

  private static final Cache<Answer, TableSample> SAMPLES =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .weakKeys()
          .softValues()
          .maximumWeight(Runtime.getRuntime().maxMemory() / 32)
          .<Answer, TableSample>weigher((answer, sample) -> sample.bytes())
          .build();

  private TableStatistics() {}

  /** Returns null if the store does not tell in time. */
  public static @Nullable TableCount count(Store store, Table table) {
    Long assumed =
        Long.getLong(ASSUMED_ROWS + "." + table.qualifiedName(), Long.getLong(ASSUMED_ROWS));
    if (assumed != null) {
      return new TableCount(assumed, table.clustering().isEmpty() ? assumed : assumed / 10.0);
    }
    return answer(store, table).count();
  }

  static TableSample sample(Store store, Table table) {
    Answer answer = answer(store, table);
    TableSample sample = SAMPLES.getIfPresent(answer);
    if (sample == null) {
      try {
        sample =
            answer.count() == null || !stored(store, table).equals(table)
                ? TableSample.NONE
                : TableSample.take(store, table, answer.count(), PATIENCE);
      } catch (RingSqlException e) {
        sample = TableSample.NONE;
      }
      SAMPLES.put(answer, sample);
    }
    return sample;
  }

  /** Returns the table that a scan of {@code table} reads. */
  public static Table stored(Store store, Table table) {
    ViewQuery view = table.view();
    return view == null || store.keepsViewRows(table)
        ? table
        : store.schema().table(table.keyspace(), view.base());
  }

  /** Not {@code Cache.get}, whose wait for another thread could not be cancelled. */
  private static Answer answer(Store store, Table table) {
    Answer answer = ANSWERS.getIfPresent(table);
    if (answer == null) {
      answer = new Answer(ask(store, table));
      ANSWERS.put(table, answer);
    }
    return answer;
  }

  private static @Nullable TableCount ask(Store store, Table table) {
    TableSize size;
    try {
      size = store.estimateSize(stored(store, table), PATIENCE);
    } catch (RingSqlException e) {
      return null;
    }
    Long rows = size.rows();
    Long partitions = size.partitions();
    if (rows == null) {
      return partitions == null ? null : new TableCount(size.rowsSeen(), partitions);
    }
    return new TableCount(rows, requireNonNullElse(partitions, rows));
  }
}
