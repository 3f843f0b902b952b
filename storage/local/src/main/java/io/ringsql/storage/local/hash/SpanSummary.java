package io.ringsql.storage.local.hash;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.local.format.PurgeCutoff;
import io.ringsql.storage.type.Bytes;

/**
 * What a replica holds of one table in some tokens. Its numbers are sums over the rows and range
 * tombstones, so they do not depend on the order of writes, and a write need only add what it
 * changes.
 *
 * @param high with {@code low}, the hash. Both wrap around
 * @param rows the stored rows and entries of static cells, live or not
 * @param garbage how many rows and range tombstones have something that a purge may one day remove
 * @param purgeableAfter a timestamp up to which a purge finds nothing. Only a check against the
 *     rows raises it while garbage is left
 * @param complete false while the sums lack rows, and so say nothing
 */
public record SpanSummary(
    long high, long low, long rows, long garbage, long purgeableAfter, boolean complete) {
  public static final SpanSummary EMPTY = new SpanSummary(0, 0, 0, 0, PurgeCutoff.NEVER, true);
  public static final SpanSummary UNKNOWN = new SpanSummary(0, 0, 0, 0, PurgeCutoff.NEVER, false);

  public static SpanSummary decode(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    long high = in.readLong();
    long low = in.readLong();
    long rows = in.readVarLong();
    return new SpanSummary(high, low, rows, in.readVarLong(), in.readLong(), in.readBoolean());
  }

  public byte[] encode() {
    return new Encoder()
        .writeLong(high)
        .writeLong(low)
        .writeVarLong(rows)
        .writeVarLong(garbage)
        .writeLong(purgeableAfter)
        .writeBoolean(complete)
        .toArray();
  }

  /** Returns the hash, or no bytes unless this is complete. */
  public Bytes hash() {
    Encoder out = new Encoder(2 * Long.BYTES);
    return Bytes.copyOf((complete ? out.writeLong(high).writeLong(low) : out).toArray());
  }

  /** Says whether both are known to be of the same rows and range tombstones. */
  public boolean matches(SpanSummary other) {
    return complete && other.complete && high == other.high && low == other.low;
  }

  public boolean isEmpty() {
    return matches(EMPTY);
  }

  public boolean mayHaveGarbage(PurgeCutoff cutoff) {
    return !complete || cutoff.hasPassed(purgeableAfter);
  }

  public SpanSummary plus(SpanSummary other) {
    return new SpanSummary(
        high + other.high,
        low + other.low,
        rows + other.rows,
        garbage + other.garbage,
        Math.min(purgeableAfter, other.purgeableAfter),
        complete && other.complete);
  }

  /** Returns what to add in order to take these entries away. */
  public SpanSummary negated() {
    return new SpanSummary(-high, -low, -rows, -garbage, PurgeCutoff.NEVER, true);
  }

  /** Returns a span's summary after a write, given the sum of what that adds and takes away. */
  public SpanSummary changedBy(SpanSummary change) {
    SpanSummary sum = plus(change);
    return complete && sum.garbage == 0 ? sum.completed(PurgeCutoff.NEVER) : sum;
  }

  /**
   * Returns this summary put right, given what was stored for it at an earlier moment, and what its
   * rows then came to.
   */
  public SpanSummary corrected(SpanSummary stored, SpanSummary actual) {
    SpanSummary sum = plus(stored.negated()).plus(actual);
    return equals(stored) ? actual : sum.completed(sum.purgeableAfter);
  }

  private SpanSummary completed(long after) {
    return new SpanSummary(high, low, rows, garbage, after, true);
  }
}
