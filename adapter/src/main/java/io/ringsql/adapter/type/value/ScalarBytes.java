package io.ringsql.adapter.type.value;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.type.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The bytes of a value of each class that holds no other values. */
public final class ScalarBytes {
  private record Scalar<T>(
      Class<T> type, BiConsumer<Encoder, T> writer, Function<Decoder, T> reader) {
    void write(Encoder out, Object value) {
      writer.accept(out, type.cast(value));
    }
  }

  /** Clients of a server know these by their order, so new ones go last. */
  private static final List<Scalar<?>> SCALARS =
      List.of(
          new Scalar<>(String.class, Encoder::writeString, Decoder::readString),
          new Scalar<>(Boolean.class, Encoder::writeBoolean, Decoder::readBoolean),
          new Scalar<>(Byte.class, (out, n) -> out.writeByte(n), in -> (byte) in.readByte()),
          new Scalar<>(Short.class, (out, n) -> out.writeInt(n), in -> (short) in.readInt()),
          new Scalar<>(Integer.class, Encoder::writeInt, Decoder::readInt),
          new Scalar<>(Long.class, Encoder::writeLong, Decoder::readLong),
          new Scalar<>(
              Float.class,
              (out, n) -> out.writeInt(Float.floatToRawIntBits(n)),
              in -> Float.intBitsToFloat(in.readInt())),
          new Scalar<>(
              Double.class,
              (out, n) -> out.writeLong(Double.doubleToRawLongBits(n)),
              in -> Double.longBitsToDouble(in.readLong())),
          new Scalar<>(
              BigDecimal.class,
              (out, n) -> out.writeBytes(n.unscaledValue().toByteArray()).writeInt(n.scale()),
              in -> new BigDecimal(new BigInteger(in.readBytes()), in.readInt())),
          new Scalar<>(
              Bytes.class,
              (out, bytes) -> out.writeBytes(bytes.toArray()),
              in -> in.readRaw(in.readVarInt())),
          new Scalar<>(
              UUID.class,
              (out, id) ->
                  out.writeLong(id.getMostSignificantBits())
                      .writeLong(id.getLeastSignificantBits()),
              in -> new UUID(in.readLong(), in.readLong())),
          new Scalar<>(
              Instant.class,
              (out, time) -> out.writeVarLong(time.getEpochSecond()).writeVarLong(time.getNano()),
              in -> Instant.ofEpochSecond(in.readVarLong(), in.readVarInt())),
          new Scalar<>(
              LocalDate.class,
              (out, date) -> out.writeVarLong(date.toEpochDay()),
              in -> LocalDate.ofEpochDay(in.readVarLong())),
          new Scalar<>(
              LocalTime.class,
              (out, time) -> out.writeVarLong(time.toNanoOfDay()),
              in -> LocalTime.ofNanoOfDay(in.readVarLong())),
          new Scalar<>(
              LocalDateTime.class,
              (out, time) ->
                  out.writeVarLong(time.toLocalDate().toEpochDay())
                      .writeVarLong(time.toLocalTime().toNanoOfDay()),
              in ->
                  LocalDate.ofEpochDay(in.readVarLong())
                      .atTime(LocalTime.ofNanoOfDay(in.readVarLong()))),
          new Scalar<>(
              Interval.class,
              (out, interval) ->
                  out.writeInt(interval.months())
                      .writeInt(interval.days())
                      .writeVarLong(interval.time().toSeconds())
                      .writeVarLong(interval.time().toNanosPart()),
              in ->
                  new Interval(
                      in.readInt(),
                      in.readInt(),
                      Duration.ofSeconds(in.readVarLong(), in.readVarInt()))));

  public static final List<Class<?>> CLASSES =
      SCALARS.stream().<Class<?>>map(Scalar::type).toList();

  private ScalarBytes() {}

  /** Writes a value after a tag, which is its class's index plus {@code firstTag}. */
  public static void write(Encoder out, int firstTag, Object value) {
    int index = CLASSES.indexOf(value.getClass());
    SCALARS.get(index).write(out.writeByte(firstTag + index), value);
  }

  /** Reads a value whose class has this index in {@link #CLASSES}. */
  public static Object read(Decoder in, int index) {
    if (index >= SCALARS.size()) {
      throw in.corrupt("a value's type is unknown");
    }
    try {
      return SCALARS.get(index).reader().apply(in);
    } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
      throw in.corrupt("a value is out of its type's range");
    }
  }
}
