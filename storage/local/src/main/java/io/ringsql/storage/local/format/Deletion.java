package io.ringsql.storage.local.format;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;

/** A range tombstone: in some rows of one partition, it hides cells no newer than itself. */
public record Deletion(Span span, long timestamp) {
  public static Deletion read(Decoder in) {
    Span span = new Span(in.readBytes(), in.readBytes());
    if (span.isEmpty() || !Span.startingWith(Keys.partitionOf(span.start())).covers(span)) {
      throw in.corrupt("a deletion is not within one partition");
    }
    return new Deletion(span, in.readLong());
  }

  /** Reads an entry of the column family of range tombstones. */
  public static Deletion ofEntry(byte[] key, byte[] value) {
    Decoder in = new Decoder(value);
    return new Deletion(new Span(key, in.readBytes()), in.readLong());
  }

  public void write(Encoder out) {
    out.writeBytes(span.start()).writeBytes(span.end()).writeLong(timestamp);
  }

  /** Returns this deletion of other keys. */
  public Deletion over(Span keys) {
    return new Deletion(keys, timestamp);
  }

  public int size() {
    return span.start().length + span.end().length + Long.BYTES;
  }
}
