package io.ringsql.storage.local.dead;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import java.time.Instant;
import java.util.Arrays;

/**
 * A span in which no row is live. Only a change to one of its rows can end that, since a range
 * tombstone makes no row live, and is purged together with what it hides.
 *
 * @param entries how many rows and range tombstones a read would step over
 * @param high with {@code low}, the sum of the rows' hashes, which does not depend on how the span
 *     was divided
 * @param since the millisecond by which the rows that expire have done so
 * @param columns the rows are dead to a table whose next column id is no higher. A later column
 *     might keep one alive
 */
public record DeadRun(Span span, long entries, long high, long low, long since, int columns) {
  static DeadRun emptyAt(byte[] position) {
    return new DeadRun(new Span(position, position), 0, 0, 0, Long.MIN_VALUE, Integer.MAX_VALUE);
  }

  /** Reads a run that is stored under its start. */
  public static DeadRun decode(byte[] start, byte[] bytes) {
    Decoder in = new Decoder(bytes);
    DeadRun run =
        new DeadRun(
            new Span(start, in.readBytes()),
            in.readVarLong(),
            in.readLong(),
            in.readLong(),
            in.readLong(),
            in.readVarInt());
    in.expectEnd();
    return run;
  }

  public byte[] encode() {
    return new Encoder()
        .writeBytes(span.end())
        .writeVarLong(entries)
        .writeLong(high)
        .writeLong(low)
        .writeLong(since)
        .writeVarLong(columns)
        .toArray();
  }

  /** Returns what is equal on two replicas if they hold the same rows in the span. */
  public Bytes hash() {
    return Bytes.copyOf(new Encoder().writeLong(high).writeLong(low).toArray());
  }

  /** Joins this to a run that touches it, on either side. */
  DeadRun plus(DeadRun other) {
    DeadRun first = Arrays.equals(span.end(), other.span.start()) ? this : other;
    DeadRun last = Arrays.equals(span.end(), other.span.start()) ? other : this;
    return new DeadRun(
        new Span(first.span.start(), last.span.end()),
        entries + other.entries,
        high + other.high,
        low + other.low,
        Math.max(since, other.since),
        Math.min(columns, other.columns));
  }

  boolean holdsFor(Table table, Instant now) {
    return since <= now.toEpochMilli() && columns >= table.nextColumnId();
  }
}
