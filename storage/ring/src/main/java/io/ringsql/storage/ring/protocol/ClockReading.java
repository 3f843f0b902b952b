package io.ringsql.storage.ring.protocol;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;

/**
 * A node's clocks at one moment, in microseconds since 1970.
 *
 * @param machine what its machine's clock reads
 * @param ring the ring's time if {@code synced}, and otherwise a lower bound on it
 * @param settlesAt the highest timestamp that the ring may have given out before it last stopped
 */
public record ClockReading(long machine, long ring, long settlesAt, boolean synced) {
  static ClockReading read(Decoder in) {
    return new ClockReading(in.readLong(), in.readLong(), in.readLong(), in.readBoolean());
  }

  void write(Encoder out) {
    out.writeLong(machine).writeLong(ring).writeLong(settlesAt).writeBoolean(synced);
  }
}
