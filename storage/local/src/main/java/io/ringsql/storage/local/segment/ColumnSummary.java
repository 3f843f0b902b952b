package io.ringsql.storage.local.segment;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a column of a segment without loading it.
 *
 * @param hasValues whether any is not null
 * @param least the bytes of the least value, or null if the bounds are not kept
 * @param valueBytes about what all values take before they are compressed
 */
record ColumnSummary(
    boolean hasValues,
    boolean hasNulls,
    @Nullable Bytes least,
    @Nullable Bytes greatest,
    int valueBytes) {
  private static final int MAX_BOUND_BYTES = 64;

  /** Keeps the bounds if both are known and short. */
  static ColumnSummary of(
      boolean hasValues,
      boolean hasNulls,
      byte @Nullable [] least,
      byte @Nullable [] greatest,
      int valueBytes) {
    return least == null
            || greatest == null
            || Math.max(least.length, greatest.length) > MAX_BOUND_BYTES
        ? new ColumnSummary(hasValues, hasNulls, null, null, valueBytes)
        : new ColumnSummary(
            hasValues, hasNulls, Bytes.copyOf(least), Bytes.copyOf(greatest), valueBytes);
  }

  static ColumnSummary read(Decoder in) {
    return of(
        in.readBoolean(),
        in.readBoolean(),
        in.readBoolean() ? in.readBytes() : null,
        in.readBoolean() ? in.readBytes() : null,
        in.readVarInt());
  }

  void write(Encoder out) {
    out.writeBoolean(hasValues)
        .writeBoolean(hasNulls)
        .writeOptional(least, bound -> out.writeBytes(bound.toArray()))
        .writeOptional(greatest, bound -> out.writeBytes(bound.toArray()))
        .writeVarLong(valueBytes);
  }

  /** The least and the greatest value. */
  record Bounds(Object least, Object greatest) {}

  @Nullable Bounds bounds(DataType type) {
    return least == null || greatest == null
        ? null
        : new Bounds(
            type.decode(least.toArray(), 0, least.length()),
            type.decode(greatest.toArray(), 0, greatest.length()));
  }
}
