package io.ringsql.storage.local.format;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;

/**
 * What the cells of one write share. Of two cells, that with the greater stamp wins.
 *
 * @param tieBreak a hash of the whole write, so that of two with one timestamp the same one wins in
 *     every cell
 * @param expiresAt milliseconds since 1970, or {@link #NEVER}
 */
record Stamp(long timestamp, int tieBreak, long expiresAt) implements Comparable<Stamp> {
  static final long NEVER = 0;

  static Stamp read(Decoder in) {
    return new Stamp(in.readLong(), in.readInt(), in.readVarLong());
  }

  Encoder write(Encoder out) {
    return out.writeLong(timestamp).writeInt(tieBreak).writeVarLong(expiresAt);
  }

  boolean isLive(long deletedAt, long nowMillis) {
    return timestamp > deletedAt && (expiresAt == NEVER || nowMillis < expiresAt);
  }

  @Override
  public int compareTo(Stamp other) {
    if (timestamp != other.timestamp) {
      return Long.compare(timestamp, other.timestamp);
    }
    return tieBreak != other.tieBreak
        ? Integer.compare(tieBreak, other.tieBreak)
        : Long.compare(expiresAt, other.expiresAt);
  }
}
