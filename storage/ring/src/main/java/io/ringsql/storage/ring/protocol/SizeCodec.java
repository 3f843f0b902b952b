package io.ringsql.storage.ring.protocol;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.read.TableSize;
import org.jspecify.annotations.Nullable;

/** The fields of a request for a table's size, and of its answer. */
final class SizeCodec {
  private SizeCodec() {}

  static Encoder write(Encoder out, Request.EstimateSize request) {
    return FieldCodec.writeRanges(
        out.writeVarLong(request.epoch()).writeVarLong(request.table()), request.ranges());
  }

  static Request.EstimateSize readRequest(Decoder in) {
    return new Request.EstimateSize(in.readVarLong(), in.readVarLong(), FieldCodec.readRanges(in));
  }

  static Encoder write(Encoder out, TableSize size) {
    return out.writeOptional(size.rows(), out::writeVarLong)
        .writeOptional(size.partitions(), out::writeVarLong)
        .writeOptional(size.bytes(), out::writeVarLong)
        .writeOptional(size.largestPartitionBytes(), out::writeVarLong)
        .writeVarLong(size.rowsSeen());
  }

  static TableSize readSize(Decoder in) {
    return new TableSize(
        readCount(in), readCount(in), readCount(in), readCount(in), in.readVarLong());
  }

  private static @Nullable Long readCount(Decoder in) {
    return in.readBoolean() ? in.readVarLong() : null;
  }
}
