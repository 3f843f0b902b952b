package io.ringsql.server.csv;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.RowValue;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds two rows of a file with one primary key, of which the table would keep only the last.
 * Hashes of the keys are dealt into buckets on disk, which are sorted one at a time. Keys
 * themselves are compared only where two hashes are equal.
 */
final class RepeatedKeys implements AutoCloseable {
  private static final int BUCKETS = 128;
  private static final int BUCKET_BUFFER_BYTES = 1 << 15;
  private static final int MOST_SUSPECTS = 256;

  private final List<Column> key;
  private final List<Scratch> buckets =
      Stream.generate(() -> new Scratch(BUCKET_BUFFER_BYTES)).limit(BUCKETS).toList();

  RepeatedKeys(Table table) {
    this.key = table.primaryKey();
  }

  /** Notes a row, whose first values are its key. */
  void add(List<@Nullable Object> row) {
    long hash = hash(row);
    buckets.get(Math.floorMod(hash, BUCKETS)).room(Long.BYTES).putLong(hash);
  }

  void checkNone(CheckedRows rows, CsvFile file) {
    Set<Long> suspects = new HashSet<>();
    for (Scratch bucket : buckets) {
      long[] hashes = sorted(bucket);
      for (int i = 1; i < hashes.length; i++) {
        if (hashes[i] == hashes[i - 1]
            && suspects.add(hashes[i])
            && suspects.size() == MOST_SUSPECTS) {
          compareKeys(suspects, rows, file);
          suspects.clear();
        }
      }
    }
    if (!suspects.isEmpty()) {
      compareKeys(suspects, rows, file);
    }
  }

  @Override
  public void close() {
    buckets.forEach(Scratch::close);
  }

  private static long[] sorted(Scratch bucket) {
    long[] hashes = new long[Math.toIntExact(bucket.size() / Long.BYTES)];
    try {
      ByteBuffer.wrap(bucket.read().readAllBytes()).asLongBuffer().get(hashes);
    } catch (IOException e) {
      throw Scratch.failure(e);
    }
    Arrays.sort(hashes);
    return hashes;
  }

  private void compareKeys(Set<Long> suspects, CheckedRows rows, CsvFile file) {
    Map<List<@Nullable Object>, Long> lines = new TreeMap<>(this::compare);
    rows.iterator()
        .forEachRemaining(
            row -> {
              if (suspects.contains(hash(row.values()))) {
                List<@Nullable Object> values =
                    new ArrayList<>(row.values().subList(0, key.size()));
                Long earlier = lines.putIfAbsent(values, row.line());
                if (earlier != null) {
                  throw SqlState.INVALID_DATA.error(
                      "%s: the primary key (%s) is also on line %d. With --last-wins, the later row replaces the earlier",
                      file.place(row.line()),
                      values.stream().map(ValueText::excerpt).collect(joining(", ")),
                      earlier);
                }
              }
            });
  }

  /** A store tells partitions apart by their bytes, and a partition's rows by their order. */
  private int compare(List<@Nullable Object> left, List<@Nullable Object> right) {
    int order = 0;
    for (int i = 0; order == 0 && i < key.size(); i++) {
      DataType type = key.get(i).type();
      Object a = requireNonNull(left.get(i));
      Object b = requireNonNull(right.get(i));
      order =
          key.get(i).role() == Column.Role.PARTITION_KEY
              ? Arrays.compare(type.encode(a), type.encode(b))
              : type.compare(a, b);
    }
    return order;
  }

  private long hash(List<@Nullable Object> row) {
    long hash = 0;
    for (int i = 0; i < key.size(); i++) {
      hash = mix(hash, hashOf(row.get(i)));
    }
    return hash;
  }

  /** Hashes alike all values that compare as equal, such as 1.0 and 1.00, or the two zeros. */
  private static long hashOf(@Nullable Object value) {
    if (value == null) {
      return 0;
    } else if (value instanceof Integer || value instanceof Long) {
      return ((Number) value).longValue();
    } else if (value instanceof Instant instant) {
      return instant.toEpochMilli();
    } else if (value instanceof Double || value instanceof Float) {
      return Double.doubleToLongBits(((Number) value).doubleValue() + 0.0);
    } else if (value instanceof BigDecimal decimal) {
      return hashOf(decimal.stripTrailingZeros().toString());
    } else if (value instanceof RowValue row) {
      return hashOf(row.fields());
    } else if (value instanceof Map<?, ?> map) {
      return mix(hashOf(map.keySet()), hashOf(map.values()));
    } else if (value instanceof Collection<?> parts) {
      return parts.stream().mapToLong(RepeatedKeys::hashOf).reduce(1, RepeatedKeys::mix);
    }
    return Hashing.farmHashFingerprint64()
        .hashBytes(value.toString().getBytes(StandardCharsets.UTF_8))
        .asLong();
  }

  /** The finalizer of SplitMix64, over both arguments. */
  private static long mix(long hash, long next) {
    long mixed = hash + next + 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }
}
