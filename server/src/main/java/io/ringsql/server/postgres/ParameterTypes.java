package io.ringsql.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.ringsql.adapter.plan.ArgumentTypes;
import io.ringsql.adapter.session.TypedNull;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.server.postgres.value.ValueReader;
import io.ringsql.server.postgres.value.ValueWriter;
import io.ringsql.storage.error.SqlState;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The types of a statement's parameters: those that its client declared, or else inferred. */
final class ParameterTypes {
  static final ParameterTypes NONE = new ParameterTypes(new int[0], List.of());

  /** Plans are made for the classes of their arguments, so a type is given to them by a value. */
  private static final Map<PgType, Object> EXAMPLES = examples();

  private final int[] declared;
  private final List<ValueType> places;

  /**
   * A client may declare fewer parameters than the statement has places for, or more.
   *
   * @param declared the OIDs of the first parameters, with 0 for one to be inferred
   */
  ParameterTypes(int[] declared, List<ValueType> places) {
    this.declared = Arrays.copyOf(declared, Math.max(declared.length, places.size()));
    this.places = places;
  }

  /** Returns what to describe a statement with, which has so many parameters. */
  static List<@Nullable Object> examplesOf(int[] declared, int count) {
    List<@Nullable Object> examples = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      Optional<PgType> type = i < declared.length ? PgType.ofOid(declared[i]) : Optional.empty();
      examples.add(type.map(EXAMPLES::get).orElse(ArgumentTypes.UNKNOWN));
    }
    return examples;
  }

  int size() {
    return declared.length;
  }

  /** Writes ParameterDescription. */
  void describe(MessageWriter out) {
    ByteBuf body = out.begin('t').writeShort(size());
    for (int i = 0; i < size(); i++) {
      body.writeInt(oid(i));
    }
    out.end();
  }

  /** Reads the values of a Bind, and returns the statement's arguments. */
  List<@Nullable Object> read(FrontendMessage bind, ZoneId zone) {
    Formats formats = Formats.read(bind);
    int count = bind.readShort();
    formats.checkCovers(count, "parameters");
    if (count != size()) {
      throw SqlState.PROTOCOL_VIOLATION.error(
          "Bind gives %d parameters, but the statement has %d", count, size());
    }
    List<@Nullable Object> arguments = new ArrayList<>(places.size());
    for (int i = 0; i < count; i++) {
      ByteBuf value = bind.readValue();
      if (i < places.size()) {
        arguments.add(value == null ? nullAt(i) : reader(i, formats.isBinary(i), zone).read(value));
      }
    }
    return arguments;
  }

  /** Converts the values of an EXECUTE, as if they were assigned, to the statement's arguments. */
  List<@Nullable Object> convert(List<@Nullable Object> values, ZoneId zone) {
    List<@Nullable Object> arguments = new ArrayList<>(places.size());
    for (int i = 0; i < places.size(); i++) {
      Object value = values.get(i);
      if (value == null) {
        arguments.add(nullAt(i));
        continue;
      }
      ByteBuf text = Unpooled.buffer();
      PgType type =
          value instanceof String ? PgType.TEXT : PgType.ofOid(oid(i)).orElse(PgType.TEXT);
      if (value instanceof Number && EXAMPLES.get(type) instanceof Number example) {
        value = Conversions.toNumber(value, example.getClass());
      }
      ValueWriter.of(type, false, zone).write(value, text);
      arguments.add(reader(i, false, zone).read(text));
    }
    return arguments;
  }

  private ValueReader reader(int index, boolean binary, ZoneId zone) {
    return ValueReader.of(declared[index], places.get(index), binary, zone);
  }

  private int oid(int index) {
    if (declared[index] != 0 && declared[index] != PgType.UNKNOWN.oid()) {
      return declared[index];
    }
    return (index < places.size() ? PgType.of(places.get(index)) : PgType.TEXT).oid();
  }

  /** JSON also stands for maps and rows, whose types no text can give. */
  private @Nullable Object nullAt(int index) {
    return PgType.ofOid(oid(index))
        .filter(type -> type != PgType.JSON)
        .map(EXAMPLES::get)
        .map(TypedNull::new)
        .orElse(null);
  }

  private static Map<PgType, Object> examples() {
    Map<PgType, Object> examples = new EnumMap<>(PgType.class);
    for (PgType type : PgType.values()) {
      if (!type.isPseudo()) {
        examples.put(type, exampleOf(type));
      }
    }
    return examples;
  }

  private static Object exampleOf(PgType type) {
    PgType element = type.element();
    if (element != null) {
      return List.of(exampleOf(element));
    }
    String text =
        switch (type) {
          case BOOL -> "true";
          case UUID -> new UUID(0, 0).toString();
          case INET -> "127.0.0.1";
          case DATE -> "2000-01-01";
          case TIME, TIMETZ -> "00:00:00";
          case TIMESTAMP, TIMESTAMPTZ -> "2000-01-01 00:00:00";
          case INTERVAL -> "1 day";
          default -> "1";
        };
    return ValueReader.of(type.oid(), ValueType.ANY, false, ZoneOffset.UTC)
        .read(Unpooled.copiedBuffer(text, UTF_8));
  }
}
