package io.ringsql.server.postgres.value;

import static io.ringsql.server.postgres.value.Coercions.as;
import static io.ringsql.server.postgres.value.Coercions.whole;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.adapter.type.value.Numbers;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.RowValue;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.UUID;

/** The text form of each type, as PostgreSQL writes it with its default settings. */
final class TextWriters {
  private TextWriters() {}

  static ValueWriter of(PgType type, ZoneId zone) {
    return switch (type) {
      case TEXT,
          VARCHAR,
          BPCHAR,
          NAME,
          CHAR,
          UNKNOWN,
          PG_NODE_TREE,
          ACLITEM,
          ANY,
          REGPROC,
          REGPROCEDURE,
          REGCLASS,
          REGTYPE,
          REGNAMESPACE,
          REGROLE ->
          (value, out) -> text(value, zone, out);
      case BOOL -> (value, out) -> out.writeByte(as(value, Boolean.class, zone) ? 't' : 'f');
      case INT2 ->
          (value, out) -> Digits.write(whole(value, Short.MIN_VALUE, Short.MAX_VALUE, type), out);
      case INT4 ->
          (value, out) ->
              Digits.write(whole(value, Integer.MIN_VALUE, Integer.MAX_VALUE, type), out);
      case INT8 ->
          (value, out) -> Digits.write(whole(value, Long.MIN_VALUE, Long.MAX_VALUE, type), out);
      case OID, XID -> (value, out) -> Digits.write(Coercions.oid(value, type), out);
      case FLOAT4 -> (value, out) -> FloatText.write(as(value, Float.class, zone), true, out);
      case FLOAT8 -> (value, out) -> FloatText.write(as(value, Double.class, zone), false, out);
      case NUMERIC ->
          (value, out) ->
              ByteBufUtil.writeAscii(
                  out, Numbers.bounded(as(value, BigDecimal.class, zone)).toPlainString());
      case BYTEA ->
          (value, out) ->
              ByteBufUtil.writeAscii(
                  out, "\\x" + ByteBufUtil.hexDump(as(value, Bytes.class, zone).toArray()));
      case UUID ->
          (value, out) -> ByteBufUtil.writeAscii(out, as(value, UUID.class, zone).toString());
      case INET ->
          (value, out) ->
              ByteBufUtil.writeAscii(out, InetForms.text(as(value, String.class, zone)));
      case JSON, JSONB -> (value, out) -> Utf8Text.write(Coercions.json(value, zone), out);
      case DATE -> (value, out) -> DatetimeOutput.date(as(value, LocalDate.class, zone), out);
      case TIME -> (value, out) -> DatetimeOutput.time(as(value, LocalTime.class, zone), out);
      case TIMETZ -> throw onlyRead(type);
      case TIMESTAMP ->
          (value, out) -> DatetimeOutput.timestamp(as(value, LocalDateTime.class, zone), out);
      case TIMESTAMPTZ -> {
        ZoneRules rules = zone.getRules();
        yield (value, out) -> DatetimeOutput.timestamp(as(value, Instant.class, zone), rules, out);
      }
      case INTERVAL ->
          (value, out) -> ByteBufUtil.writeAscii(out, Coercions.interval(value, zone).toString());
      case VOID -> (value, out) -> {};
      case RECORD -> (value, out) -> record(as(value, RowValue.class, zone), zone, out);
      default -> {
        ValueWriter element = of(requireNonNull(type.element()), zone);
        yield (value, out) -> ArrayForms.writeText(as(value, List.class, zone), type, element, out);
      }
    };
  }

  static RingSqlException onlyRead(PgType type) {
    return SqlState.UNSUPPORTED.error("No result can have the type %s", type.sqlName());
  }

  private static void text(Object value, ZoneId zone, ByteBuf out) {
    if (value instanceof String text) {
      Utf8Text.write(text, out);
      return;
    }
    PgType own = Coercions.typeOf(value);
    if (own == PgType.TEXT) {
      Utf8Text.write(value.toString(), out);
    } else {
      of(own, zone).write(value, out);
    }
  }

  private static void record(RowValue row, ZoneId zone, ByteBuf out) {
    out.writeByte('(');
    for (int i = 0; i < row.fields().size(); i++) {
      if (i > 0) {
        out.writeByte(',');
      }
      Object field = row.fields().get(i);
      if (field != null) {
        int start = out.writerIndex();
        text(field, zone, out);
        String text = out.toString(start, out.writerIndex() - start, UTF_8);
        if (!text.matches("[^\\s\"\\\\(),]++")) {
          Utf8Text.write('"' + text.replaceAll("[\"\\\\]", "$0$0") + '"', out.writerIndex(start));
        }
      }
    }
    out.writeByte(')');
  }
}
