package io.ringsql.storage.local.replica;

import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.format.IndexKeys;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a read visits, in the order in which it does: by token, partition key and
 * clustering values or, reversed, against all three. Making one sorts its partitions, so keep it
 * for all of a read's batches. Immutable.
 *
 * <p>A read of an index visits token ranges, forwards, and wants only the rows of its {@link
 * Lookup}.
 *
 * <p>A <em>position</em> is a place between keys, which means the same on every replica.
 */
public final class Scan {
  private final Table table;
  private final boolean reversed;
  private final List<Step> steps;
  private final List<Slice> slices;
  private final @Nullable Lookup lookup;

  /**
   * Keys that lie together.
   *
   * @param singleRow whether the only key that can be there is the span's start
   */
  public record Step(Span span, boolean singleRow) {}

  /**
   * The rows that an index lists, or will once it is filled, for a source. They pass {@code
   * filter}.
   */
  public record Lookup(IndexKeys index, Source.Indexed source, Filter filter) {}

  private Scan(
      Table table,
      boolean reversed,
      List<Step> steps,
      List<Slice> slices,
      @Nullable Lookup lookup) {
    this.table = table;
    this.reversed = reversed;
    this.steps = steps;
    this.slices = slices;
    this.lookup = lookup;
  }

  public static Scan of(Table table, Source source, boolean reversed) {
    if (source instanceof Source.Indexed indexed) {
      return ofIndex(table, indexed);
    }
    List<Step> steps = new ArrayList<>();
    List<Slice> slices = List.of();
    if (source instanceof Source.TokenRanges tokens) {
      tokens.ranges().forEach(range -> steps.add(new Step(Keys.tokens(table.id(), range), false)));
      slices = tokens.slices().equals(List.of(Slice.ALL)) ? List.of() : tokens.slices();
    } else {
      for (Source.Partition partition : ((Source.Partitions) source).partitions()) {
        byte[] prefix = Keys.partition(table.id(), partition.key());
        for (Slice slice : partition.slices()) {
          steps.add(new Step(Keys.slice(table, prefix, slice), slice.isSingleRow(table)));
        }
      }
    }
    steps.removeIf(step -> step.span.isEmpty());
    Scan scan = new Scan(table, reversed, steps, slices, null);
    steps.sort((left, right) -> scan.compare(left.span.start(), right.span.start()));
    return scan;
  }

  public static Scan of(ReadRequest request) {
    return of(request.table(), request.source(), request.reversed());
  }

  /** Makes a forward scan of steps that are in order and apart. */
  public static Scan of(Table table, List<Step> steps) {
    return new Scan(table, false, steps, List.of(), null);
  }

  /** Returns the part of this scan that comes before a position. */
  public Scan until(byte[] position) {
    int count = firstWhere(steps.size(), i -> before(steps.get(i).span, position).isEmpty());
    List<Step> kept = new ArrayList<>(steps.subList(0, count));
    if (count > 0) {
      Step last = kept.get(count - 1);
      kept.set(count - 1, new Step(before(last.span, position), last.singleRow));
    }
    return new Scan(table, reversed, kept, slices, lookup);
  }

  private static Scan ofIndex(Table table, Source.Indexed source) {
    IndexKeys index = new IndexKeys(table, source.index());

    List<Step> steps =
        source.ranges().stream()
            .map(range -> new Step(Keys.tokens(table.id(), range), false))
            .toList();
    return new Scan(
        table, false, steps, List.of(), new Lookup(index, source, source.filter(table)));
  }

  /** Returns a scan of every row in a span, in the same direction. */
  public Scan over(Span span) {
    return new Scan(table, reversed, List.of(new Step(span, false)), List.of(), null);
  }

  /**
   * Returns the keys that come next after a position, as far as dead rows can be passed over
   * without a batch: to the end of the step, or of the partition if it may have static cells.
   * Returns null if there are none such.
   */
  public @Nullable Span stretchAt(@Nullable Bytes position) {
    List<Step> left = stepsFrom(position);
    if (left.isEmpty() || left.get(0).singleRow || lookup != null) {
      return null;
    }
    Span span = position == null ? left.get(0).span : past(left.get(0).span, position.toArray());
    if (!meetsStatics()) {
      return span;
    }
    byte[] partition = Keys.partitionAt(entry(span));
    Span within = partition == null ? null : span.intersection(Span.startingWith(partition));
    return within == null || within.isEmpty() ? null : within;
  }

  /** Returns null unless this is a read of an index. */
  public @Nullable Lookup lookup() {
    return lookup;
  }

  /** Says whether all rows that lie in a step belong in a batch. */
  public boolean wantsEveryRow() {
    return lookup == null && slices.isEmpty() && !meetsStatics();
  }

  /**
   * Says whether the table may have entries of static cells, as it has from the time that it gains
   * a static column.
   */
  public boolean meetsStatics() {
    return table.nullableKeys();
  }

  /**
   * Says whether the scan visits all rows of a partition, so that its static cells can stand for it
   * when it has none.
   */
  boolean coversAll(Span partition) {
    int step = firstWhere(steps.size(), i -> !past(steps.get(i).span, entry(partition)).isEmpty());
    return slices.isEmpty() && step < steps.size() && steps.get(step).span.covers(partition);
  }

  /** Says whether a row that lies in a step belongs in a batch. */
  public boolean isCandidate(StoredRow row) {
    return lookup == null || lookup.filter.matches(column -> lookup.index.valueIn(row));
  }

  public Table table() {
    return table;
  }

  public boolean reversed() {
    return reversed;
  }

  /** Returns the steps that have keys past a position; null is the start. */
  public List<Step> stepsFrom(@Nullable Bytes position) {
    if (position == null) {
      return steps;
    }
    byte[] place = position.toArray();
    int first = firstWhere(steps.size(), i -> !past(steps.get(i).span, place).isEmpty());
    return steps.subList(first, steps.size());
  }

  /**
   * Returns null if a row that lies in a step is wanted. Otherwise the row is outside the slices of
   * a token scan, and this returns the next position at which one may be wanted.
   */
  public byte @Nullable [] skipFrom(byte[] key) {
    if (slices.isEmpty()) {
      return null;
    }
    byte[] partition = Keys.partitionOf(key);
    IntFunction<Span> slice =
        i -> Keys.slice(table, partition, slices.get(reversed ? slices.size() - 1 - i : i));
    int next = firstWhere(slices.size(), i -> isBefore(key, exit(slice.apply(i))));
    if (next == slices.size()) {
      return exit(Span.startingWith(partition));
    }
    Span span = slice.apply(next);
    return isBefore(key, entry(span)) ? entry(span) : null;
  }

  /** Returns the position at which the scan enters a span. */
  public byte[] entry(Span span) {
    return reversed ? span.end() : span.start();
  }

  /** Returns the position at which the scan leaves a span. */
  public byte[] exit(Span span) {
    return reversed ? span.start() : span.end();
  }

  /** Returns the part of a span that the scan visits before a position. */
  public Span before(Span span, byte[] position) {
    return reversed ? span.from(position) : span.until(position);
  }

  /** Returns the part of a span that the scan visits after a position. */
  public Span past(Span span, byte[] position) {
    return reversed ? span.until(position) : span.from(position);
  }

  /** Says whether the scan visits a row's key before it reaches a position. */
  public boolean isBefore(byte[] key, byte[] position) {
    return (Keys.compare(key, position) < 0) != reversed;
  }

  /** Compares two keys, or two positions, in the order of the scan. */
  public int compare(byte[] left, byte[] right) {
    return reversed ? Keys.compare(right, left) : Keys.compare(left, right);
  }

  /** Returns the first index that passes a test which all later ones pass too, or {@code size}. */
  private static int firstWhere(int size, IntPredicate test) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
