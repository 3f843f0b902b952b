package io.ringsql.storage.local.segment;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.vector.ValueFilter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key span's rows as they were when it was built, and the keys that have changed since. Until it
 * has a header it is only a <em>claim</em>: someone is building there, and needs the changes.
 *
 * <p>The {@link SegmentDirectory}'s lock guards what changes.
 */
final class Segment {
  private static final int VERSION = 1;
  private static final int MIN_CHANGES = 64;
  private static final int MAX_CLAIM_CHANGES = 32_768;

  /**
   * A row or a span that a commit wrote, or may be about to write.
   *
   * @param end null for a row
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Change(byte[] start, byte @Nullable [] end, long commit) {
    private static final int OVERHEAD_BYTES = 56;

    Span span() {
      return end == null ? Span.startingWith(start) : new Span(start, end);
    }

    boolean touches(Span span) {
      return end == null ? span.contains(start) : !span().intersection(span).isEmpty();
    }

    int heapBytes() {
      return OVERHEAD_BYTES + start.length + (end == null ? 0 : end.length);
    }
  }

  final long id;
  final Span span;

  /** Which columns the table had. */
  final long layout;

  /** Whether it ends because it could take no more. */
  final boolean full;

  final long storedBytes;

  /** Tells its columns in the cache from those of other stores. */
  final Object cacheKey = new Object();

  /** Is held while the overlay is brought up to date, so that one scan does that for all. */
  final Object refreshLock = new Object();

  private final @Nullable RowsHeader header;

  /** In the order of their commits. */
  final List<Change> changes = new ArrayList<>();

  volatile int changeCount;
  volatile @Nullable Overlay overlay;

  /** The columns by slot, until they are stored. */
  volatile byte @Nullable [] @Nullable [] unstored;

  volatile boolean dropped;

  /** Whether the disk may have a header, which the next change must then remove. */
  boolean headerStored;

  /** The heap that its changes and overlay take. */
  long changeBytes;

  Segment(
      long id,
      Span span,
      long layout,
      boolean full,
      long storedBytes,
      @Nullable RowsHeader header) {
    this.id = id;
    this.span = span;
    this.layout = layout;
    this.full = full;
    this.storedBytes = storedBytes;
    this.header = header;
  }

  /** Returns a number that changes when a table gains or loses a column, or one changes type. */
  static long layoutOf(Table table) {
    long hash = table.nextColumnId();
    for (TableColumn column : table.columns()) {
      int type = ColumnBuilder.canHold(column) ? column.type().cqlName().hashCode() : 0;
      hash = ValueFilter.mix(ValueFilter.mix(hash) + column.id()) + type;
    }
    return hash;
  }

  /** Reads a stored header, or returns null if another version wrote it. */
  static @Nullable Segment decode(long id, byte[] bytes) {
    Decoder in = new Decoder(bytes);
    if (in.readByte() != VERSION) {
      return null;
    }
    Segment segment =
        new Segment(
            id,
            new Span(in.readBytes(), in.readBytes()),
            in.readLong(),
            in.readBoolean(),
            in.readVarLong(),
            RowsHeader.read(in));
    segment.changes.addAll(
        in.readList(() -> new Change(in.readBytes(), in.readBoolean() ? in.readBytes() : null, 0)));
    segment.changeCount = segment.changes.size();
    return segment;
  }

  byte[] encode() {
    Encoder out = new Encoder().writeByte(VERSION).writeBytes(span.start()).writeBytes(span.end());
    header().write(out.writeLong(layout).writeBoolean(full).writeVarLong(storedBytes));
    return out.writeList(
            changes,
            change -> out.writeBytes(change.start).writeOptional(change.end, out::writeBytes))
        .toArray();
  }

  boolean isClaim() {
    return header == null;
  }

  RowsHeader header() {
    return requireNonNull(header);
  }

  /** Returns how many changes it takes before building it anew costs less than an overlay. */
  int maxChanges() {
    return header == null ? MAX_CLAIM_CHANGES : Math.max(MIN_CHANGES, header.size() / 8);
  }

  /** Says whether scans meet enough changed rows here for an idle store to build it anew. */
  boolean isWorthRebuilding() {
    Overlay laid = overlay;
    return laid != null && laid.size() > Math.max(MIN_CHANGES / 2, header().size() / 32);
  }
}
