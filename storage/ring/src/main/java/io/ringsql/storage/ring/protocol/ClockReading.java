package io.ringsql.storage.ring.protocol;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;

/**
 * A node's clocks at one moment, in microseconds since 1970.
 *
 * @param machine what its machine's clock reads
 * @param ring the ring's time if {@code synced}, and otherwise the least that this can be
 * @param settlesAt the ring time up to which the ring's last run may have given out timestamps
 */
public record ClockReading(long machine, long ring, long settlesAt, boolean synced) {
  static ClockReading read(Decoder in) {
    return new ClockReading(in.readLong(), in.readLong(), in.readLong(), in.readBoolean());
  }

  void write(Encoder out) {
    out.writeLong(machine).writeLong(ring).writeLong(settlesAt).writeBoolean(synced);
  }
}
