package io.ringsql.server.postgres.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.adapter.type.postgres.PgType;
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
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueFormsTest {
  private static final ZoneId ZONE = ZoneId.of("America/St_Johns");

  /** Each line has an input, and the text and the bytes that PostgreSQL 15 gives for it. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          BOOL        | yes | t | 01
          INT2        | -32768 | -32768 | 8000
          INT4        | ` +10007 ` | 10007 | 00002717
          INT8        | -9223372036854775808 | -9223372036854775808 | 8000000000000000
          OID         | 4294967295 | 4294967295 | ffffffff
          FLOAT4      | 1000000 | 1e+06 | 49742400
          FLOAT4      | 0.1 | 0.1 | 3dcccccd
          FLOAT4      | 33554448 | 3.3554448e+07 | 4c000004
          FLOAT8      | 1e23 | 9.999999999999999e+22 | 44b52d02c7e14af6
          FLOAT8      | 5e-324 | 5e-324 | 0000000000000001
          FLOAT8      | -0 | -0 | 8000000000000000
          FLOAT8      | 0.0001 | 0.0001 | 3f1a36e2eb1c432d
          FLOAT8      | 1234567.25 | 1234567.25 | 4132d68740000000
          FLOAT8      | -inf | -Infinity | fff0000000000000
          NUMERIC     | 0.00 | 0.00 | 0000000000000002
          NUMERIC     | -1e8 | -100000000 | 00010002400000000001
          NUMERIC     | 10000.00001000 | 10000.00001000 | 000400010000000800010000000003e8
          NUMERIC     | 0.00001 | 0.00001 | 0001fffe0000000503e8
          BYTEA       | a\\\\\\001 | \\x615c01 | 615c01
          UUID        | {A0EEBC999C0B4EF8BB6D6BB9BD380A11} | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | a0eebc999c0b4ef8bb6d6bb9bd380a11
          INET        | ::ffff:1.2.3.4 | ::ffff:1.2.3.4 | 0380001000000000000000000000ffff01020304
          INET        | 1:0:0:2:0:0:0:3/128 | 1:0:0:2::3 | 0380001000010000000000020000000000000003
          DATE        | 0044-03-15 BC +01 | 0044-03-15 BC | fff49d7b
          DATE        | 5874897-12-31 | 5874897-12-31 | 7fda970c
          TIME        | 01:02:03.040+05 | 01:02:03.04 | 00000000dde91500
          TIMESTAMP   | 2024-02-29 01:02:03.000004+09 | 2024-02-29 01:02:03.000004 | 0002b5799374d8c4
          TIMESTAMPTZ | 2024-07-01 12:00:00.25Z | 2024-07-01 09:30:00.25-02:30 | 0002bf2d1af70090
          TIMESTAMPTZ | 2024-11-03 01:30:00 | 2024-11-03 01:30:00-03:30 | 0002c8f9cf139400
          TIMESTAMPTZ | 0001-01-01 00:00:00+00 BC | 0002-12-31 20:29:08-03:30:52 BC | ff1fc63d1bb12000
          TIMESTAMPTZ | 12345-01-01 00:00Z | 12344-12-31 20:30:00-03:30 | 0487cea306fec000
          INTERVAL    | -1 mon 2 days -00:00:00.5 | -1 mons +2 days -00:00:00.5 | fffffffffff85ee000000002ffffffff
          JSONB       | [1] | [1] | 015b315d
          TEXT_ARRAY  | { a b ,NULL,"null",""} | {"a b",NULL,"null",""} | 000000010000000100000019000000040000000100000003612062ffffffff000000046e756c6c00000000
          TEXT_ARRAY  | {"\\"",é\\,} | {"\\"","é,"} | 0000000100000000000000190000000200000001000000012200000003c3a92c
          INT2_ARRAY  | [1:1]={7} | {7} | 0000000100000000000000150000000100000001000000020007
          INT4_ARRAY  | {} | {} | 000000000000000000000017
          INT2VECTOR  | 1 2 | 1 2 | 0000000100000000000000150000000200000000000000020001000000020002
          """)
  void aValueHasPostgresForms(PgType type, String input, String text, String hex) {
    Object value = read(type, false, input.getBytes(UTF_8));
    assertThat(new String(write(type, false, value), UTF_8)).isEqualTo(text);
    assertThat(ByteBufUtil.hexDump(write(type, true, value))).isEqualTo(hex);
    assertThat(write(type, false, read(type, true, ByteBufUtil.decodeHexDump(hex))))
        .isEqualTo(text.getBytes(UTF_8));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          INT2        | 32768                    | NUMBER_OUT_OF_RANGE
          INT4        | 1.5                      | INVALID_CAST
          INT8        | -                        | INVALID_CAST
          INT8        | 9223372036854775808      | NUMBER_OUT_OF_RANGE
          FLOAT4      | 1e39                     | NUMBER_OUT_OF_RANGE
          NUMERIC     | 1e999999999              | NUMBER_OUT_OF_RANGE
          NUMERIC     | NaN                      | INVALID_CAST
          BYTEA       | \\x1                     | INVALID_CAST
          BYTEA       | \\400                    | INVALID_CAST
          DATE        | 2023-02-29               | DATETIME_OUT_OF_RANGE
          DATE        | 0000-01-01 BC            | DATETIME_OUT_OF_RANGE
          TIMESTAMPTZ | -infinity                | DATETIME_OUT_OF_RANGE
          TIMESTAMPTZ | 2024-01-01 25:00:00      | DATETIME_OUT_OF_RANGE
          INET        | 10.0.0.0/8               | INVALID_CAST
          INT4_ARRAY  | {1,}                     | INVALID_CAST
          INT4_ARRAY  | {1,{2}}                  | INVALID_CAST
          INT4_ARRAY  | [0:1]={1,2}              | INVALID_CAST
          TEXT_ARRAY  | {"a}                     | INVALID_CAST
          TEXT_ARRAY  | {a}b                     | INVALID_CAST
          TEXT_ARRAY  | {{{{{{{a}}}}}}}          | INVALID_CAST
          """)
  void badTextIsRefused(PgType type, String input, SqlState state) {
    assertFails(state, () -> read(type, false, input.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource({
    "INT4, 0001, INVALID_BINARY",
    "TEXT, 61c328, INVALID_ENCODING",
    "TEXT, eda080, INVALID_ENCODING",
    "TEXT, 610062, INVALID_ENCODING",
    "JSONB, 0231, INVALID_BINARY",
    "DATE, 7fffffff, DATETIME_OUT_OF_RANGE",
    "TIME, 000000141dd76000, DATETIME_OUT_OF_RANGE",
    "NUMERIC, 7fff000000000000, INVALID_BINARY",
    "NUMERIC, 00010000000000002710, INVALID_BINARY",
    "NUMERIC, 00000000c0000000, NUMBER_OUT_OF_RANGE",
    "INT4_ARRAY, 0000000100000000000000177fffffff00000001, INVALID_BINARY",
    "INT4_ARRAY, 00000001000000000000001700000001000000017fffffff, INVALID_BINARY",
    "INT4_ARRAY, 000000000000000000000019, INVALID_BINARY"
  })
  void badBytesAreRefused(PgType type, String hex, SqlState state) {
    assertFails(state, () -> read(type, true, ByteBufUtil.decodeHexDump(hex)));
  }

  @Test
  void whatAFormCannotHoldIsAnError() {
    for (boolean binary : List.of(false, true)) {
      assertFails(
          SqlState.INVALID_ENCODING, () -> write(PgType.TEXT_ARRAY, binary, List.of("a\0b")));
      assertFails(SqlState.INVALID_DATA, () -> write(PgType.TEXT, binary, "\ud800"));
      assertFails(SqlState.NUMBER_OUT_OF_RANGE, () -> write(PgType.INT4, binary, 1L << 31));
      assertFails(SqlState.NUMBER_OUT_OF_RANGE, () -> write(PgType.INT4, binary, 1.5));
      assertFails(
          SqlState.DATETIME_OUT_OF_RANGE,
          () -> write(PgType.DATE, binary, LocalDate.of(-4713, 11, 23)));
      assertFails(
          SqlState.DATETIME_OUT_OF_RANGE,
          () -> write(PgType.TIMESTAMPTZ, binary, Instant.ofEpochMilli(Long.MAX_VALUE)));
    }
  }

  @Test
  void anArrayCannotGrowWithoutBound() {
    byte[] many = ("{" + "a,".repeat(1 << 20) + "a}").getBytes(UTF_8);
    assertFails(SqlState.LIMIT_EXCEEDED, () -> read(PgType.TEXT_ARRAY, false, many));
  }

  @Test
  void nanosecondsAreCut() {
    assertThat(write(PgType.TIME, false, LocalTime.MAX))
        .asString(UTF_8)
        .isEqualTo("23:59:59.999999");
    assertThat(write(PgType.INTERVAL, false, "-1us999ns"))
        .asString(UTF_8)
        .isEqualTo("-00:00:00.000001");
  }

  @Test
  void aRecordQuotesItsFields() {
    RowValue row = new RowValue(List.of("a", "b", "c", "d"), Arrays.asList(1, null, "x \"y\"", ""));
    assertThat(write(PgType.RECORD, false, row))
        .asString(UTF_8)
        .isEqualTo("(1,,\"x \"\"y\"\"\",\"\")");
  }

  @Test
  void damagedValuesFailOnlyWithOurErrors() {
    Random random = new Random(7);
    Map<PgType, Object> samples =
        Map.of(
            PgType.NUMERIC_ARRAY, List.of(new BigDecimal("-12345.678")),
            PgType.TEXT_ARRAY, List.of("a \"é\"", ""),
            PgType.INET, "0:0:0:0:0:0:0:1",
            PgType.BYTEA, Bytes.copyOf(new byte[] {1, 2}),
            PgType.TIMESTAMPTZ, Instant.parse("-0100-01-02T03:04:05.678Z"),
            PgType.TIMESTAMP, LocalDateTime.of(2020, 1, 2, 3, 4),
            PgType.DATE, LocalDate.of(2020, 1, 2),
            PgType.TIME, LocalTime.NOON,
            PgType.INTERVAL, "1y2d3h");
    new TreeMap<>(samples)
        .forEach(
            (type, sample) -> {
              int refused = 0;
              for (int i = 0; i < 600; i++) {
                boolean binary = i % 2 == 0;
                byte[] bytes = write(type, binary, sample);
                bytes[random.nextInt(bytes.length)] =
                    (byte)
                        (random.nextBoolean()
                            ? random.nextInt()
                            : "09-:.{}\\\" ".charAt(random.nextInt(10)));
                try {
                  read(
                      type,
                      binary,
                      Arrays.copyOf(
                          bytes,
                          random.nextInt(4) == 0
                              ? random.nextInt(bytes.length + 2)
                              : bytes.length));
                } catch (RingSqlException e) {
                  assertThat(e.state().code()).startsWith("22");
                  refused++;
                }
              }
              assertThat(refused).as("%s", type).isPositive();
            });
  }

  private static Object read(PgType type, boolean binary, byte[] bytes) {
    return ValueReader.of(type.oid(), ValueType.ANY, binary, ZONE)
        .read(Unpooled.wrappedBuffer(bytes));
  }

  private static byte[] write(PgType type, boolean binary, Object value) {
    ByteBuf out = Unpooled.buffer();
    ValueWriter.of(type, binary, ZONE).write(value, out);
    return ByteBufUtil.getBytes(out);
  }

  private static void assertFails(SqlState state, Runnable work) {
    assertThatThrownBy(work::run)
        .isInstanceOfSatisfying(
            RingSqlException.class, e -> assertThat(e.state()).as("%s", e).isEqualTo(state));
  }
}
