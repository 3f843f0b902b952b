package io.ringsql.storage.local.segment;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.vector.EncodedColumn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One store's column segments, for reads to use and to build. Thread-safe. */
public final class Segments implements AutoCloseable {
  /** A scan reads a segment's changes again this often at most, while commits keep adding some. */
  private static final int MAX_REFRESHES = 3;

  /** A segment from this far in the future was built while the clock was wrong. */
  private static final long MAX_CLOCK_LEAD_MILLIS = TimeUnit.HOURS.toMillis(1);

  /** Compacting may rewrite every segment. With more than this, it waits for the next opening. */
  private static final long MAX_REWRITTEN_ON_CLOSING = 256 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(Segments.class);

  private final SegmentDirectory directory;
  private final SegmentStorage storage;
  private final SegmentMemory memory = SegmentMemory.SHARED;
  private final SegmentBuilder builder;
  private final SegmentThread thread;
  private volatile SegmentPolicy policy;

  /** Ends the reading of a segment that was dropped meanwhile. The rows answer instead. */
  static final class ColumnGoneException extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  public Segments(SegmentDirectory directory, SegmentStorage storage, SegmentPolicy policy) {
    this.directory = directory;
    this.storage = storage;
    this.policy = policy;
    builder = new SegmentBuilder(directory, storage);
    thread = new SegmentThread(directory, storage, builder, this::policy);
    directory.onLoad(tableId -> thread.buildWhenIdle(Keys.table(tableId)));
  }

  /** A partition with only static cells is a row that no key column can stand for. */
  static boolean canCover(Table table) {
    return !table.nullableKeys() && table.primaryKey().stream().allMatch(ColumnBuilder::canHold);
  }

  /** Starts to read for a collector. */
  public LocalRead read(RowCollector collector) {
    return new LocalRead(this, collector);
  }

  /** Learns a schema's tables, unless a newer one is known, and drops the segments of others. */
  public void follow(Schema schema) {
    if (!directory.isEmpty() || directory.hasGarbage()) {
      thread.start();
    }
    directory.follow(schema);
    thread.follow(schema);
  }

  /** Notes that the store is not idle. It costs next to nothing. */
  public void noteUse() {
    thread.noteUse();
  }

  public void setPolicy(SegmentPolicy changed) {
    policy = changed;
  }

  /** Builds the segments that a table lacks, as far as there is room. */
  public void build(Table table, Instant now) {
    Span rest = Keys.table(table.id());
    while (isOn() && canCover(table) && !rest.isEmpty() && buildAt(table, rest, now)) {
      Segment built = directory.at(rest.start());
      rest = built == null ? rest : rest.from(built.span.end());
    }
  }

  /** Drops every segment. The next write removes them from the disk. */
  public void dropAll() {
    directory.dropAll();
  }

  /**
   * Ends a purge. A segment still holds the values that were deleted or overwritten since it was
   * built, so one that had changed before the previous purge is dropped, and erased from the files.
   */
  public void dropLongChanged() {
    directory.dropLongChanged().forEach(thread::buildWhenIdle);
    thread.eraseGarbage();
  }

  /**
   * Returns tokens that cut a table's segments into some parts of about equal rows, or none if
   * segments do not cover a range.
   */
  public List<Long> evenCuts(long tableId, TokenRange range, int parts) {
    Span span = Keys.tokens(tableId, range);
    List<byte[]> keys = new ArrayList<>();
    for (byte[] reached = span.start(); isOn() && span.contains(reached); ) {
      Segment segment = at(reached);
      if (segment == null) {
        return List.of();
      }
      List<byte[]> listed = segment.header().keys();
      if (!listed.isEmpty() && span.contains(listed.get(0))) {
        keys.add(listed.get(0));
      }
      reached = segment.span.end();
    }
    return keys.size() < parts
        ? List.of()
        : IntStream.range(1, parts)
            .mapToObj(part -> Keys.tokenOf(keys.get((int) ((long) part * keys.size() / parts))))
            .distinct()
            .toList();
  }

  /** Frees the space that a program which ends soon after a DROP would otherwise leave taken. */
  public void freeSpaceBeforeClosing() {
    if (policy.background() && directory.storedBytes() <= MAX_REWRITTEN_ON_CLOSING) {
      try {
        thread.compactIfDue();
      } catch (RingSqlException e) {
        LOG.debug("The space of dropped segments is freed after the next opening", e);
      }
    }
  }

  /** Ends the background work, and gives back the memory. Call it once the database is closed. */
  @Override
  public void close() {
    thread.close();
    directory.dropAll();
  }

  SegmentPolicy policy() {
    return policy;
  }

  boolean isOn() {
    return policy.isOn();
  }

  ReplicaBatch readRows(Scan scan, @Nullable Bytes position, int maxRows) {
    return storage.readRows(scan, position, maxRows, /* caches= */ true);
  }

  /** Returns the built segment that covers a position. */
  @Nullable Segment at(byte[] position) {
    Segment segment = directory.at(position);
    return segment == null || segment.isClaim() ? null : segment;
  }

  boolean covers(byte[] position) {
    return at(position) != null;
  }

  /** Says whether a segment ends at a position, and one that is full unless {@code any} will do. */
  boolean continuesSegment(byte[] position, boolean any) {
    Segment before = directory.endingAt(position);
    return before != null && (any || before.full);
  }

  boolean buildAt(Table table, Span span, Instant now) {
    boolean built = builder.buildAt(table, span, now, policy);
    if (built) {
      thread.start();
    }
    return built;
  }

  void buildWhenIdle(Span span) {
    thread.buildWhenIdle(span);
  }

  /** Returns a segment's rows as of an instant, for one thread, or null if it cannot tell. */
  @Nullable SegmentView view(Segment segment, Table table, Instant now) {
    if (segment.layout != Segment.layoutOf(table)) {
      return null;
    }
    // The cache may have no room, and an overlay needs the key columns once for each change.
    Map<Integer, EncodedColumn> loaded = new HashMap<>();
    ColumnarRows base =
        new ColumnarRows(
            table,
            segment.header(),
            column -> loaded.computeIfAbsent(column.id(), id -> load(segment, column)));
    SegmentView view = new SegmentView(base, segment.overlay);
    if (isBehind(view, segment, now)) {
      synchronized (segment.refreshLock) {
        view = new SegmentView(base, segment.overlay);
        view = isBehind(view, segment, now) ? refresh(segment, base, now) : view;
      }
    }
    if (view != null && view.validFrom() > now.toEpochMilli() + MAX_CLOCK_LEAD_MILLIS) {
      directory.drop(segment);
    }
    // A dropped segment is no longer told of changes.
    return view == null || segment.dropped || view.validFrom() > now.toEpochMilli() ? null : view;
  }

  private static boolean isBehind(SegmentView view, Segment segment, Instant now) {
    return view.applied() < segment.changeCount || view.validUntil() <= now.toEpochMilli();
  }

  private @Nullable SegmentView refresh(Segment segment, ColumnarRows base, Instant now) {
    OverlayBuilder next = new OverlayBuilder(segment, base, now);
    for (int tries = 0; tries < MAX_REFRESHES; tries++) {
      SegmentDirectory.Pending pending = directory.changesOf(segment, next.applied());
      if (pending == null || !next.read(pending.changes(), storage)) {
        directory.drop(segment);
        return null;
      }
      // A commit that began during the read may show in only some of its rows.
      if (segment.changeCount == next.applied() + pending.changes().size()) {
        Overlay overlay = next.build(next.applied() + pending.settled());
        if (overlay == null) {
          directory.drop(segment);
          return null;
        }
        directory.setOverlay(segment, overlay);
        if (segment.isWorthRebuilding()) {
          thread.buildWhenIdle(segment.span);
        }
        return new SegmentView(base, overlay);
      }
    }
    return null;
  }

  private EncodedColumn load(Segment segment, TableColumn column) {
    int slot = RowsHeader.slot(column);
    EncodedColumn loaded = memory.get(segment, slot);
    if (loaded == null) {
      byte[] @Nullable [] unstored = segment.unstored;
      byte[] bytes = unstored != null ? unstored[slot] : readStored(segment, slot);
      if (bytes == null) {
        directory.drop(segment);
        throw new ColumnGoneException();
      }
      loaded = ColumnarRows.decode(bytes, column, segment.header().size());
      memory.offer(segment, slot, loaded, bytes.length);
    }
    return loaded;
  }

  private byte @Nullable [] readStored(Segment segment, int slot) {
    try {
      return storage.read(segment.id, slot);
    } catch (RingSqlException e) {
      LOG.debug("A segment could not be read, so its rows are", e);
      return null;
    }
  }
}
