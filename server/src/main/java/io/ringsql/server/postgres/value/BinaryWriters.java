package io.ringsql.server.postgres.value;

import static io.ringsql.server.postgres.value.Coercions.as;
import static io.ringsql.server.postgres.value.Coercions.whole;
import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.RowValue;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;

/** The binary form of each type. */
final class BinaryWriters {
  static final int JSONB_VERSION = 1;

  private BinaryWriters() {}

  static ValueWriter of(PgType type, ZoneId zone) {
    return switch (type) {
      case TEXT, VARCHAR, BPCHAR, NAME, UNKNOWN, PG_NODE_TREE, ACLITEM, ANY, JSON, VOID ->
          TextWriters.of(type, zone);
      case JSONB ->
          (value, out) -> Utf8Text.write(Coercions.json(value, zone), out.writeByte(JSONB_VERSION));
      case CHAR -> (value, out) -> out.writeByte(character(as(value, String.class, zone)));
      case BOOL -> (value, out) -> out.writeBoolean(as(value, Boolean.class, zone));
      case INT2 ->
          (value, out) ->
              out.writeShort((int) whole(value, Short.MIN_VALUE, Short.MAX_VALUE, type));
      case INT4 ->
          (value, out) ->
              out.writeInt((int) whole(value, Integer.MIN_VALUE, Integer.MAX_VALUE, type));
      case INT8 ->
          (value, out) -> out.writeLong(whole(value, Long.MIN_VALUE, Long.MAX_VALUE, type));
      case OID, XID -> (value, out) -> out.writeInt((int) Coercions.oid(value, type));
      case REGPROC, REGPROCEDURE, REGCLASS, REGTYPE, REGNAMESPACE, REGROLE ->
          (value, out) -> {
            if (value instanceof String) {
              throw SqlState.UNSUPPORTED.error(
                  "A %s is sent only as text. Cast it to oid or text", type.sqlName());
            }
            out.writeInt((int) Coercions.oid(value, type));
          };
      case FLOAT4 -> (value, out) -> out.writeFloat(as(value, Float.class, zone));
      case FLOAT8 -> (value, out) -> out.writeDouble(as(value, Double.class, zone));
      case NUMERIC -> (value, out) -> BinaryNumeric.write(as(value, BigDecimal.class, zone), out);
      case BYTEA -> (value, out) -> out.writeBytes(as(value, Bytes.class, zone).toArray());
      case UUID ->
          (value, out) -> {
            UUID id = as(value, UUID.class, zone);
            out.writeLong(id.getMostSignificantBits()).writeLong(id.getLeastSignificantBits());
          };
      case INET -> (value, out) -> InetForms.writeBinary(as(value, String.class, zone), out);
      case DATE -> (value, out) -> out.writeInt(PgEpoch.days(as(value, LocalDate.class, zone)));
      case TIME ->
          (value, out) -> out.writeLong(as(value, LocalTime.class, zone).toNanoOfDay() / 1000);
      case TIMETZ -> throw TextWriters.onlyRead(type);
      case TIMESTAMP ->
          (value, out) ->
              out.writeLong(
                  PgEpoch.micros(as(value, LocalDateTime.class, zone).toInstant(ZoneOffset.UTC)));
      case TIMESTAMPTZ ->
          (value, out) -> out.writeLong(PgEpoch.micros(as(value, Instant.class, zone)));
      case INTERVAL ->
          (value, out) -> {
            Interval interval = Coercions.interval(value, zone);
            Duration time = interval.time();
            // The product may wrap at the lower end of the range, where the sum wraps back.
            out.writeLong(time.toSeconds() * 1_000_000 + time.toNanosPart() / 1000)
                .writeInt(interval.days())
                .writeInt(interval.months());
          };
      case RECORD -> (value, out) -> record(as(value, RowValue.class, zone), zone, out);
      default -> {
        ValueWriter element = of(requireNonNull(type.element()), zone);
        yield (value, out) ->
            ArrayForms.writeBinary(as(value, List.class, zone), type, element, out);
      }
    };
  }

  private static int character(String text) {
    if (text.length() > 1 || (!text.isEmpty() && text.charAt(0) > Byte.MAX_VALUE)) {
      throw SqlState.VALUE_TOO_LONG.error(
          "%s does not fit the type \"char\"", ValueText.excerpt(text));
    }
    return text.isEmpty() ? 0 : text.charAt(0);
  }

  private static void record(RowValue row, ZoneId zone, ByteBuf out) {
    out.writeInt(row.fields().size());
    for (Object field : row.fields()) {
      PgType type = Coercions.typeOf(field);
      of(type, zone).writeField(field, out.writeInt(type.oid()));
    }
  }
}
