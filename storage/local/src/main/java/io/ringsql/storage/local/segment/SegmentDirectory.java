package io.ringsql.storage.local.segment;

import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.segment.Segment.Change;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One store's segments, which never overlap, and what commits have changed in them. Thread-safe.
 *
 * <p>A commit's keys are noted before it is written, so a scan knows of every write that can be
 * read. A stored header always lists all changes to its segment, because the first commit that adds
 * one also removes the header. So a crash loses changed segments, and leaves none that is stale.
 */
public final class SegmentDirectory {
  /** Commits of fewer rows are not taken for a load. */
  private static final int MIN_LOAD_COMMIT_ROWS = 64;

  private static final int MIN_LOAD_ROWS = 50_000;

  private final SegmentMemory memory = SegmentMemory.SHARED;

  /** By their starts. It is read without the lock. */
  private final NavigableMap<byte[], Segment> segments = new ConcurrentSkipListMap<>(Keys::compare);

  /** The commits that may not be readable yet. One that failed stays until a later one succeeds. */
  private final Deque<Commit> unsettled = new ArrayDeque<>();

  // What every write must remove from the disk, until one has.
  private final Set<Long> removed = new HashSet<>();
  private final Set<Long> changed = new HashSet<>();

  private final Map<Long, Long> loadedRows = new HashMap<>();
  private Map<Long, Long> layouts = Map.of();
  private long schemaVersion = -1;
  private long nextId;
  private long lastCommit;
  private long settledCommit;
  private long storedBytes;
  private long garbageBytes;
  private long lastCommitAtPurge;
  private volatile LongConsumer onLoad = table -> {};

  private record Commit(long number, Collection<byte[]> rows, Collection<Span> spans) {}

  /** Changes to a segment, of which the first {@code settled} can surely be read. */
  record Pending(List<Change> changes, int settled) {}

  /** Takes in a stored segment, while the store opens. One without a header is removed. */
  public synchronized void restore(long id, byte @Nullable [] header) {
    nextId = Math.max(nextId, id + 1);
    Segment segment = header == null ? null : Segment.decode(id, header);
    if (segment == null) {
      removed.add(id);
      return;
    }
    segment.headerStored = true;
    put(segment);
    if (memory.hasTooManyHeaders() || memory.hasTooManyChanges()) {
      drop(segment);
    }
  }

  /** Takes what the files hold beyond the restored segments for the remains of dropped ones. */
  public synchronized void restoreGarbage(long fileBytes) {
    garbageBytes = Math.max(garbageBytes, fileBytes - storedBytes);
  }

  /**
   * Notes what a commit is about to change, and returns what its write must also do. Commits come
   * in the order in which they are written, and their collections do not change.
   */
  public synchronized SegmentWrite changing(Collection<byte[]> rows, Collection<Span> spans) {
    Commit commit = new Commit(++lastCommit, rows, spans);
    unsettled.add(commit);
    if (!segments.isEmpty()) {
      note(commit, null);
    }
    if (rows.size() >= MIN_LOAD_COMMIT_ROWS) {
      countLoad(Keys.tableId(rows.iterator().next()), rows.size());
    }
    return write(List.of(), commit.number);
  }

  /** Has a table's id reported whenever many rows were loaded into it. */
  void onLoad(LongConsumer listener) {
    onLoad = listener;
  }

  /** Drops the segments of tables that are gone or have other columns. */
  synchronized void follow(Schema schema) {
    if (schema.version() <= schemaVersion) {
      return;
    }
    schemaVersion = schema.version();
    layouts = schema.storedTables().collect(Collectors.toMap(Table::id, Segment::layoutOf));
    loadedRows.keySet().retainAll(layouts.keySet());
    for (Segment segment : segments.values()) {
      if (!isCurrent(Keys.tableId(segment.span.start()), segment.layout)) {
        drop(segment);
      }
    }
  }

  /** Returns the segment or claim that covers a position. */
  @Nullable Segment at(byte[] position) {
    Map.Entry<byte[], Segment> floor = segments.floorEntry(position);
    return floor != null && floor.getValue().span.contains(position) ? floor.getValue() : null;
  }

  /** Returns the segment or claim that ends at a position. */
  @Nullable Segment endingAt(byte[] position) {
    Map.Entry<byte[], Segment> lower = segments.lowerEntry(position);
    return lower != null && Arrays.equals(lower.getValue().span.end(), position)
        ? lower.getValue()
        : null;
  }

  /** Returns the segments and claims that start in a span. */
  Collection<Segment> startingIn(Span span) {
    return segments.subMap(span.start(), span.end()).values();
  }

  boolean isEmpty() {
    return segments.isEmpty();
  }

  /** Returns a number that rises with each commit. */
  synchronized long lastCommit() {
    return lastCommit;
  }

  synchronized long storedBytes() {
    return storedBytes;
  }

  /**
   * Claims the free keys at the start of a span, along with a small segment after them. Returns
   * null if the start is taken, or the table is not as the schema has it.
   */
  synchronized @Nullable Segment claim(Table table, Span span, int smallRows) {
    long layout = Segment.layoutOf(table);
    if (at(span.start()) != null || !isCurrent(table.id(), layout)) {
      return null;
    }
    Span free = span;
    // Only one, so that a table of many small ones does not lose them all at once.
    boolean absorbed = false;
    for (Segment next : startingIn(span)) {
      if (absorbed
          || next.isClaim()
          || next.full
          || next.header().size() >= smallRows
          || !span.covers(next.span)) {
        free = span.until(next.span.start());
        break;
      }
      drop(next);
      absorbed = true;
    }
    Segment claim = new Segment(nextId++, free, layout, false, 0, null);
    put(claim);
    unsettled.forEach(commit -> note(commit, claim));
    return claim;
  }

  /** Puts a segment in place of its claim. Returns null if that was dropped meanwhile. */
  synchronized @Nullable Segment install(Segment claim, byte[] end, RowsBuilder.Built built) {
    if (claim.dropped) {
      return null;
    }
    drop(claim);
    Span span = claim.span.until(end);
    Segment segment =
        new Segment(
            claim.id, span, claim.layout, !span.equals(claim.span), built.bytes(), built.header());
    claim.changes.stream().filter(change -> change.touches(span)).forEach(segment.changes::add);
    segment.changeCount = segment.changes.size();
    segment.unstored = built.columns();
    if (segment.changeCount > segment.maxChanges()) {
      return null;
    }
    put(segment);
    return segment;
  }

  /** Returns a segment's changes from one on, or null if it was dropped, and so misses some. */
  synchronized @Nullable Pending changesOf(Segment segment, int from) {
    if (segment.dropped) {
      return null;
    }
    List<Change> changes = List.copyOf(segment.changes.subList(from, segment.changeCount));
    int settled = changes.size();
    while (settled > 0 && changes.get(settled - 1).commit() > settledCommit) {
      settled--;
    }
    return new Pending(changes, settled);
  }

  synchronized void setOverlay(Segment segment, Overlay overlay) {
    Overlay old = segment.overlay;
    if (!segment.dropped) {
      segment.overlay = overlay;
      grow(segment, overlay.heapBytes() - (old == null ? 0 : old.heapBytes()));
    }
  }

  synchronized void drop(Segment segment) {
    if (segment.dropped) {
      return;
    }
    segment.dropped = true;
    segments.remove(segment.span.start());
    memory.holdChanges(-segment.changeBytes);
    if (!segment.isClaim()) {
      memory.holdHeader(-segment.header().heapBytes());
      memory.evict(segment);
      removed.add(segment.id);
      storedBytes -= segment.storedBytes;
      garbageBytes += segment.storedBytes;
    }
  }

  synchronized void dropAll() {
    segments.values().forEach(this::drop);
  }

  /** Drops the segments that had changed by the last call or opening, and returns their spans. */
  synchronized List<Span> dropLongChanged() {
    List<Span> spans = new ArrayList<>();
    for (Segment segment : segments.values()) {
      if (!segment.changes.isEmpty() && segment.changes.get(0).commit() <= lastCommitAtPurge) {
        drop(segment);
        spans.add(segment.span);
      }
    }
    lastCommitAtPurge = lastCommit;
    return spans;
  }

  /** Returns the write that stores a new segment. No commit may be under way until it is made. */
  synchronized SegmentWrite storing(Segment segment) {
    List<SegmentWrite.Value> values = new ArrayList<>();
    byte[] @Nullable [] columns = segment.unstored;
    if (columns != null && !segment.dropped) {
      values.add(headerOf(segment));
      for (int slot = 0; slot < columns.length; slot++) {
        byte[] column = columns[slot];
        if (column != null) {
          values.add(new SegmentWrite.Value(segment.id, slot, column));
        }
      }
    }
    return write(values, 0);
  }

  /** Returns the write that gives each changed segment its header again, and removes the rest. */
  public synchronized SegmentWrite saving() {
    List<SegmentWrite.Value> headers = new ArrayList<>();
    for (Segment segment : segments.values()) {
      if (!segment.isClaim() && !segment.headerStored && segment.unstored == null) {
        headers.add(headerOf(segment));
      }
    }
    return write(headers, 0);
  }

  /** Returns the write that only removes what was dropped. */
  synchronized SegmentWrite removing() {
    return write(List.of(), 0);
  }

  synchronized boolean hasSegmentsToRemove() {
    return !removed.isEmpty();
  }

  synchronized boolean hasGarbage() {
    return garbageBytes > 0;
  }

  /** Says whether removed segments take at least some bytes, and if so counts them from zero. */
  synchronized boolean takeGarbage(long bytes) {
    boolean enough = removed.isEmpty() && garbageBytes >= bytes;
    garbageBytes = enough ? 0 : garbageBytes;
    return enough;
  }

  private SegmentWrite.Value headerOf(Segment segment) {
    segment.headerStored = true;
    changed.remove(segment.id);
    return new SegmentWrite.Value(segment.id, SegmentWrite.HEADER, segment.encode());
  }

  private SegmentWrite write(List<SegmentWrite.Value> values, long commit) {
    List<Long> removing = List.copyOf(removed);
    List<Long> changing = List.copyOf(changed);
    return new SegmentWrite(removing, changing, values, () -> settle(removing, changing, commit));
  }

  private synchronized void settle(List<Long> gone, List<Long> headless, long commit) {
    gone.forEach(removed::remove);
    headless.forEach(changed::remove);
    settledCommit = Math.max(settledCommit, commit);
    while (!unsettled.isEmpty() && unsettled.element().number <= settledCommit) {
      unsettled.remove();
    }
  }

  private boolean isCurrent(long tableId, long layout) {
    Long current = layouts.get(tableId);
    return current != null && current == layout;
  }

  private void put(Segment segment) {
    segment.changeBytes = segment.changes.stream().mapToLong(Change::heapBytes).sum();
    memory.holdChanges(segment.changeBytes);
    memory.holdHeader(segment.isClaim() ? 0 : segment.header().heapBytes());
    storedBytes += segment.storedBytes;
    segments.put(segment.span.start(), segment);
  }

  /** Notes a commit's changes in all segments that they touch, or in just one. */
  private void note(Commit commit, @Nullable Segment only) {
    Segment last = only;
    for (byte[] key : commit.rows) {
      if (only == null && (last == null || !last.span.contains(key))) {
        last = at(key);
      }
      if (last != null && last.span.contains(key)) {
        note(last, new Change(key, null, commit.number));
      }
    }
    for (Span span : commit.spans) {
      Change change = new Change(span.start(), span.end(), commit.number);
      Segment first = at(span.start());
      Span touched = first == null ? span : new Span(first.span.start(), span.end());
      for (Segment segment : only == null ? startingIn(touched) : List.of(only)) {
        if (span.covers(segment.span)) {
          drop(segment);
        } else if (change.touches(segment.span)) {
          note(segment, change);
        }
      }
    }
  }

  private void note(Segment segment, Change change) {
    if (segment.changeCount >= segment.maxChanges()) {
      drop(segment);
    }
    if (!segment.dropped) {
      segment.changes.add(change);
      segment.changeCount = segment.changes.size();
      if (segment.headerStored) {
        segment.headerStored = false;
        changed.add(segment.id);
      }
      grow(segment, change.heapBytes());
    }
  }

  private void grow(Segment segment, long bytes) {
    segment.changeBytes += bytes;
    memory.holdChanges(bytes);
    if (memory.hasTooManyChanges()) {
      drop(segment);
    }
  }

  private void countLoad(long tableId, long rows) {
    if (loadedRows.merge(tableId, rows, Long::sum) >= MIN_LOAD_ROWS) {
      loadedRows.remove(tableId);
      onLoad.accept(tableId);
    }
  }
}
