package io.ringsql.adapter.execute.write.load;

import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import io.ringsql.adapter.execute.buffer.TemporaryBytes;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.RowValue;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds rows of a file that a later row would overwrite: those with the same primary key, or those
 * of one partition with different static values.
 *
 * <p>Hashes of the keys are partitioned into buckets on disk, which are sorted one at a time. The
 * keys themselves are compared only where two hashes are equal, again one bucket at a time.
 */
public final class RepeatedKeys implements AutoCloseable {
  private static final int BUCKETS = 128;
  private static final int BUCKET_BUFFER_BYTES = 1 << 15;
  private static final int MAX_LISTED = 10;

  private final List<TableColumn> key;

  /** The positions in a row of the values that must differ. With none, every repeat counts. */
  private final List<Integer> statics;

  private final List<TableColumn> kept;
  private final List<TemporaryBytes> buckets =
      Stream.generate(() -> new TemporaryBytes(BUCKET_BUFFER_BYTES)).limit(BUCKETS).toList();

  /** A row that replaces the one on line {@code earlier}. */
  public record Repeat(List<@Nullable Object> key, long earlier, long line) {
    public String keyText(ZoneId zone) {
      return key.stream()
          .map(value -> ValueText.excerpt(value, zone))
          .collect(joining(", ", "(", ")"));
    }
  }

  /** How many rows a later one replaces, and the first few of those that replace them. */
  public record Repeats(long count, List<Repeat> first) {
    public static final Repeats NONE = new Repeats(0, List.of());
  }

  private RepeatedKeys(
      List<TableColumn> key, List<TableColumn> columns, List<TableColumn> statics) {
    this.key = key;
    this.statics = statics.stream().map(columns::indexOf).toList();
    this.kept = Stream.concat(key.stream(), statics.stream()).toList();
  }

  /** Takes the columns of the primary key that the rows have. */
  public static RepeatedKeys ofRows(List<TableColumn> key) {
    return new RepeatedKeys(key, List.of(), List.of());
  }

  /** Finds nothing unless some of the rows' {@code columns} are static. */
  public static Repeats findChangedStatics(
      Table table, List<TableColumn> columns, CheckedRows rows) {
    List<TableColumn> statics =
        columns.stream().filter(c -> c.role() == TableColumn.Role.STATIC).toList();
    if (statics.isEmpty() || !columns.containsAll(table.partitionKey())) {
      return Repeats.NONE;
    }
    try (RepeatedKeys partitions = new RepeatedKeys(table.partitionKey(), columns, statics)) {
      rows.iterator().forEachRemaining(row -> partitions.add(row.values()));
      return partitions.find(rows);
    }
  }

  /** Notes a row, whose first values are its key. */
  public void add(List<@Nullable Object> row) {
    long hash = hash(row);
    buckets.get(Math.floorMod(hash, BUCKETS)).room(Long.BYTES).putLong(hash);
  }

  /** Returns about the most heap that {@link #find} takes for the hashes of one bucket. */
  public long heapToFind() {
    return 3 * buckets.stream().mapToLong(TemporaryBytes::size).max().orElse(0);
  }

  /** Looks among {@code rows}, which are those that were added. */
  public Repeats find(CheckedRows rows) {
    Map<Integer, CheckedRows> keysByBucket = new HashMap<>();
    try {
      for (int i = 0; i < BUCKETS; i++) {
        if (repeatedHashes(buckets.get(i)).length > 0) {
          keysByBucket.put(i, new CheckedRows(kept));
        }
      }
      if (!keysByBucket.isEmpty()) {
        rows.iterator()
            .forEachRemaining(
                row -> {
                  CheckedRows keys = keysByBucket.get(Math.floorMod(hash(row.values()), BUCKETS));
                  if (keys != null) {
                    List<@Nullable Object> values =
                        new ArrayList<>(row.values().subList(0, key.size()));
                    statics.forEach(position -> values.add(row.values().get(position)));
                    keys.add(row.line(), values);
                  }
                });
      }
      NavigableSet<Repeat> first = new TreeSet<>(Comparator.comparingLong(Repeat::line));
      long count = 0;
      for (Map.Entry<Integer, CheckedRows> bucket : keysByBucket.entrySet()) {
        count +=
            compareKeys(bucket.getValue(), repeatedHashes(buckets.get(bucket.getKey())), first);
      }
      return new Repeats(count, List.copyOf(first));
    } finally {
      keysByBucket.values().forEach(CheckedRows::close);
    }
  }

  @Override
  public void close() {
    buckets.forEach(TemporaryBytes::close);
  }

  /** Returns, in order, the hashes that a bucket has more than once. */
  private static long[] repeatedHashes(TemporaryBytes bucket) {
    long[] hashes = new long[Math.toIntExact(bucket.size() / Long.BYTES)];
    try {
      ByteBuffer.wrap(bucket.read().readAllBytes()).asLongBuffer().get(hashes);
    } catch (IOException e) {
      throw TemporaryBytes.failure(e);
    }
    Arrays.sort(hashes);
    return IntStream.range(1, hashes.length)
        .filter(i -> hashes[i] == hashes[i - 1])
        .mapToLong(i -> hashes[i])
        .toArray();
  }

  /** Returns how many of a bucket's keys are repeats, and keeps the earliest in {@code first}. */
  private long compareKeys(CheckedRows keys, long[] suspects, NavigableSet<Repeat> first) {
    Map<List<@Nullable Object>, CheckedRows.Row> latest =
        new TreeMap<>((left, right) -> compare(key, left, right));
    long count = 0;
    for (Iterator<CheckedRows.Row> rows = keys.iterator(); rows.hasNext(); ) {
      CheckedRows.Row row = rows.next();
      boolean suspect = Arrays.binarySearch(suspects, hash(row.values())) >= 0;
      CheckedRows.Row earlier = suspect ? latest.put(row.values(), row) : null;
      if (earlier != null && (statics.isEmpty() || !earlier.values().equals(row.values()))) {
        count++;
        first.add(new Repeat(row.values().subList(0, key.size()), earlier.line(), row.line()));
        if (first.size() > MAX_LISTED) {
          first.pollLast();
        }
      }
    }
    return count;
  }

  /** A store tells partitions apart by their bytes, and a partition's rows by their order. */
  public static int compare(
      List<TableColumn> key, List<@Nullable Object> left, List<@Nullable Object> right) {
    int order = 0;
    for (int i = 0; order == 0 && i < key.size(); i++) {
      DataType type = key.get(i).type();
      Object a = left.get(i);
      Object b = right.get(i);
      if (a == null || b == null) {
        // A partition that has only static values has no clustering values.
        return Boolean.compare(a != null, b != null);
      }
      order =
          key.get(i).role() == TableColumn.Role.PARTITION_KEY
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
