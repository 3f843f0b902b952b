package io.ringsql.server.postgres.value;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.JsonText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads the binary form of each type. No count is trusted beyond the bytes that came with it. */
final class BinaryReaders {
  private BinaryReaders() {}

  static ValueReader of(PgType type, ZoneId zone) {
    ValueReader reader = unchecked(type, zone);
    if (type.length() < 0 || type == PgType.NAME || type == PgType.ACLITEM || type == PgType.VOID) {
      return reader;
    }
    return in -> {
      if (in.readableBytes() != type.length()) {
        throw malformed(type, "it has " + in.readableBytes() + " bytes, not " + type.length());
      }
      return reader.read(in);
    };
  }

  static RingSqlException malformed(PgType type, String reason) {
    return SqlState.INVALID_BINARY.error(
        "A binary value is not a valid %s: %s", type.sqlName(), reason);
  }

  static RingSqlException onlyWritten(PgType type) {
    return SqlState.UNSUPPORTED.error(
        "No parameter can have the type %s. Send a tuple or a user type as JSON", type.sqlName());
  }

  private static ValueReader unchecked(PgType type, ZoneId zone) {
    return switch (type) {
      case TEXT, VARCHAR, BPCHAR, NAME, UNKNOWN, PG_NODE_TREE, ACLITEM, ANY, JSON, VOID ->
          TextReaders.of(type, zone);
      case JSONB ->
          in -> {
            if (!in.isReadable() || in.readByte() != BinaryWriters.JSONB_VERSION) {
              throw malformed(type, "its version is not 1");
            }
            return JsonText.checked(Utf8Text.read(in));
          };
      case CHAR -> in -> in.getByte(in.readerIndex()) == 0 ? "" : Utf8Text.read(in);
      case BOOL -> ByteBuf::readBoolean;
      case INT2 -> ByteBuf::readShort;
      case INT4 -> ByteBuf::readInt;
      case INT8 -> ByteBuf::readLong;
      case OID, XID, REGPROC, REGPROCEDURE, REGCLASS, REGTYPE, REGNAMESPACE, REGROLE ->
          ByteBuf::readUnsignedInt;
      case FLOAT4 -> ByteBuf::readFloat;
      case FLOAT8 -> ByteBuf::readDouble;
      case NUMERIC -> BinaryNumeric::read;
      case BYTEA -> in -> Bytes.copyOf(ByteBufUtil.getBytes(in));
      case UUID -> in -> new UUID(in.readLong(), in.readLong());
      case INET -> InetForms::readBinary;
      case DATE -> in -> PgEpoch.date(in.readInt());
      case TIME, TIMETZ -> in -> time(in.readLong());
      case TIMESTAMP ->
          in -> LocalDateTime.ofInstant(PgEpoch.instant(in.readLong()), ZoneOffset.UTC);
      case TIMESTAMPTZ -> in -> PgEpoch.instant(in.readLong());
      case INTERVAL ->
          in -> {
            Duration time = Duration.of(in.readLong(), ChronoUnit.MICROS);
            int days = in.readInt();
            return new Interval(in.readInt(), days, time);
          };
      case RECORD -> throw onlyWritten(type);
      default -> {
        ValueReader element = of(requireNonNull(type.element()), zone);
        yield in -> array(in, type, element);
      }
    };
  }

  private static LocalTime time(long micros) {
    if (!ChronoField.MICRO_OF_DAY.range().isValidValue(micros)) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error(
          "%d microseconds after midnight is no time of day", micros);
    }
    return LocalTime.ofNanoOfDay(micros * 1000);
  }

  private static List<@Nullable Object> array(ByteBuf in, PgType type, ValueReader element) {
    int dimensions = count(in, type);
    int flags = count(in, type);
    PgType expected = requireNonNull(type.element());
    PgType given = PgType.ofOid(count(in, type)).orElse(PgType.UNKNOWN);
    if (dimensions < 0 || dimensions > ArrayParser.MAX_DIMENSIONS || (flags & ~1) != 0) {
      throw malformed(type, "its header is wrong");
    } else if (given != expected && (given.category() != 'S' || expected.category() != 'S')) {
      throw malformed(type, "its elements are of type " + given.sqlName());
    }
    int[] sizes = new int[dimensions];
    long total = dimensions == 0 ? 0 : 1;
    for (int i = 0; i < dimensions; i++) {
      sizes[i] = count(in, type);
      total *= sizes[i];
      // Some drivers send a lower bound of 0 for what they mean as a plain list.
      int lowerBound = count(in, type);
      if (sizes[i] < 0 || total > in.readableBytes() / Integer.BYTES) {
        throw malformed(type, "it has fewer elements than it declares");
      } else if (lowerBound != 0 && lowerBound != 1) {
        throw malformed(type, "its lower bound is not 1");
      }
    }
    List<@Nullable Object> list =
        total == 0 ? new ArrayList<>() : elements(in, type, element, sizes, 0, new ArrayBudget());
    if (in.isReadable()) {
      throw malformed(type, "it has more elements than it declares");
    }
    return list;
  }

  private static List<@Nullable Object> elements(
      ByteBuf in,
      PgType type,
      ValueReader element,
      int[] sizes,
      int dimension,
      ArrayBudget budget) {
    List<@Nullable Object> list = new ArrayList<>();
    for (int i = 0; i < sizes[dimension]; i++) {
      if (dimension + 1 < sizes.length) {
        list.add(budget.take(elements(in, type, element, sizes, dimension + 1, budget)));
        continue;
      }
      int length = count(in, type);
      if (length < -1 || length > in.readableBytes()) {
        throw malformed(type, "an element's length is wrong");
      }
      list.add(budget.take(length == -1 ? null : element.read(in.readSlice(length))));
    }
    return Collections.unmodifiableList(list);
  }

  private static int count(ByteBuf in, PgType type) {
    if (in.readableBytes() < Integer.BYTES) {
      throw malformed(type, "it ends early");
    }
    return in.readInt();
  }
}
