package io.ringsql.storage.cassandra.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.cassandra.cql.Cql;
import io.ringsql.storage.cassandra.cql.Restriction;
import io.ringsql.storage.cassandra.cql.Selects;
import io.ringsql.storage.cassandra.cql.TableNames;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Table;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Estimates a table's size from the keys of its first rows, and from what one node says of its own
 * ranges. The node's figures count no rows, leave out what is not yet flushed, and lag by minutes.
 * So they never show that a table is small.
 */
public record CassandraSizes(CqlSession session, CassandraReader reader) {
  private static final int SAMPLE_ROWS = 10_001;
  private static final int LISTED_PARTITIONS = 1_000;

  /** With fewer partitions, a sample's tokens say little about how many there are in all. */
  private static final int MIN_SAMPLE_PARTITIONS = 100;

  private static final int MEASURED_ROWS = 16;

  /** About what Cassandra stores with each row, and with each of its values, on disk. */
  private static final int ROW_OVERHEAD = 8;

  private static final int VALUE_OVERHEAD = 1;

  private static final String RANGES =
      "SELECT range_start, range_end, partitions_count, mean_partition_size FROM system.size_estimates WHERE keyspace_name = ? AND table_name = ?";
  private static final String LARGEST =
      "SELECT mebibytes FROM system_views.max_partition_size WHERE keyspace_name = ? AND table_name = ?";

  /** A node's figures, with its partitions scaled to all tokens. */
  private record NodeEstimate(long partitions, double meanBytes) {}

  /** The first rows in token order, and whether they are all. */
  private record Sample(long rows, Set<Long> tokens, boolean whole) {
    /** Returns how many partitions the table has, if this tells. */
    @Nullable Long partitions() {
      if (whole) {
        return (long) tokens.size();
      }
      return tokens.size() < MIN_SAMPLE_PARTITIONS
          ? null
          : Math.round(
              tokens.size() / new TokenRange(Long.MIN_VALUE, Collections.max(tokens)).share());
    }
  }

  public TableSize estimate(Table table, Duration timeout) {
    if (table.kind() == Table.Kind.SYSTEM) {
      return TableSize.UNKNOWN;
    }
    CompletableFuture<List<Row>> ranges = ask(about(table, RANGES), timeout);
    CompletableFuture<List<Row>> largest = ask(about(table, LARGEST), timeout);
    CompletableFuture<List<Row>> measured =
        table.clustering().isEmpty()
            ? CompletableFuture.completedFuture(List.of())
            : ask(firstRows(table), timeout);
    long deadline = System.nanoTime() + timeout.toNanos();
    Sample sample = sample(table, ReadRequest.UNLIMITED, SAMPLE_ROWS, deadline);
    if (sample.whole() && sample.rows() == 0) {
      return TableSize.EMPTY;
    }
    Long partitions = sample.partitions();
    if (partitions == null) {
      partitions = sample(table, 1, LISTED_PARTITIONS, deadline).partitions();
    }
    long seen = sample.tokens().size();
    Long rows = null;
    if (sample.whole()) {
      rows = sample.rows();
    } else if (partitions != null && seen > 1) {
      rows = Math.round((double) sample.rows() / seen * Math.max(seen, partitions));
    }
    NodeEstimate node = nodeEstimate(ranges.join());
    if (partitions == null && node != null) {
      partitions = Math.max(seen, node.partitions());
    }
    Long bytes =
        node == null || partitions == null ? null : Math.round(partitions * node.meanBytes());
    // A few partitions may be much shorter than the mean, which the node takes over all of them.
    if (sample.partitions() == null && bytes != null && !measured.join().isEmpty()) {
      long byBytes = Math.round(bytes / meanBytes(measured.join()));
      rows = Math.max(byBytes, requireNonNullElse(rows, Math.max(SAMPLE_ROWS, sample.rows())));
    }
    // It is rounded up, so 1 stands for any size up to that.
    Long most =
        largest.join().stream()
            .map(row -> row.getLong(0))
            .filter(mebibytes -> mebibytes > 1)
            .map(mebibytes -> mebibytes << 20)
            .findFirst()
            .orElse(null);
    return new TableSize(rows, partitions, bytes, most, sample.rows());
  }

  /** A read with a limit goes through the tokens in order. */
  private Sample sample(Table table, long partitionLimit, int limit, long deadline) {
    Duration timeout = Duration.ofNanos(deadline - System.nanoTime());
    if (timeout.toMillis() <= 0) {
      return new Sample(0, Set.of(), false);
    }
    ReadRequest request =
        ReadRequest.of(table, Source.everything())
            .withSelectors(table.partitionKey().stream().map(Selector::value).toList())
            .withLimits(partitionLimit, limit);
    long rows = 0;
    Set<Long> tokens = new HashSet<>();
    try (Pages pages =
        reader.read(request, new RequestOptions(StoreConsistency.LOCAL_ONE, timeout))) {
      while (System.nanoTime() - deadline < 0) {
        Page page = pages.next();
        if (page == null) {
          return new Sample(rows, tokens, rows < limit);
        }
        rows += page.rows().size();
        for (@Nullable Object[] row : page.rows()) {
          List<Object> key =
              Arrays.stream(row).filter(Objects::nonNull).map(Objects::requireNonNull).toList();
          // A key of no bytes reads as null, and so gives no token.
          if (key.size() == row.length) {
            tokens.add(PartitionKey.of(table, key).token());
          }
        }
      }
    } catch (RingSqlException e) {
      if (e.state() != SqlState.TIMEOUT) {
        throw e;
      }
    }
    return new Sample(rows, tokens, false);
  }

  private static @Nullable NodeEstimate nodeEstimate(List<Row> ranges) {
    double share = 0;
    double partitions = 0;
    double bytes = 0;
    for (Row range : ranges) {
      double width =
          (Double.parseDouble(requireNonNull(range.getString(1)))
                  - Double.parseDouble(requireNonNull(range.getString(0))))
              / 0x1p64;
      // A range that ends at or before its start wraps around.
      share += width > 0 ? width : width + 1;
      partitions += range.getLong(2);
      bytes += (double) range.getLong(2) * range.getLong(3);
    }
    return bytes == 0 ? null : new NodeEstimate(Math.round(partitions / share), bytes / partitions);
  }

  private static SimpleStatement about(Table table, String select) {
    return SimpleStatement.newInstance(select, table.keyspace(), TableNames.of(table));
  }

  /** Selects what is stored with each row, and not once for its partition. */
  private static SimpleStatement firstRows(Table table) {
    String terms =
        table.columns().stream()
            .filter(column -> !column.isStatic() && !table.partitionKey().contains(column))
            .map(column -> Selects.term(Selector.value(column)))
            .collect(joining(", "));
    Cql cql = Selects.scan(table, terms, TokenRange.ALL, Restriction.NONE, ReadRequest.UNLIMITED);
    return SimpleStatement.newInstance(cql.text())
        .setPageSize(MEASURED_ROWS)
        .setConsistencyLevel(ConsistencyLevel.LOCAL_ONE);
  }

  private static double meanBytes(List<Row> rows) {
    double values =
        rows.stream()
            .flatMap(row -> CqlSelection.bytes(row, 0, row.size()).stream())
            .filter(Objects::nonNull)
            .mapToDouble(value -> value.remaining() + VALUE_OVERHEAD)
            .sum();
    return ROW_OVERHEAD + values / rows.size();
  }

  /** Gives no rows if the node does not answer, or the role may not read that table. */
  private CompletableFuture<List<Row>> ask(SimpleStatement select, Duration timeout) {
    return session
        .executeAsync(select.setTimeout(timeout).setIdempotent(true))
        .<List<Row>>thenApply(
            answer -> StreamSupport.stream(answer.currentPage().spliterator(), false).toList())
        .exceptionally(failure -> List.of())
        .toCompletableFuture();
  }
}
