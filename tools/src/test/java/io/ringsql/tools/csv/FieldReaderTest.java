package io.ringsql.tools.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldReaderTest {
  private static String read(ScalarType type, String field, String pattern) {
    DateFormat format = pattern == null ? null : new DateFormat(pattern, 1950);
    CsvDialect dialect =
        new CsvDialect(
            Producer.UNSTATED,
            null,
            null,
            null,
            UTF_8,
            null,
            0,
            format,
            CsvDialect.DecimalMark.UNSTATED,
            false,
            false);
    return ValueText.format(
        new FieldReader(dialect, ZoneOffset.UTC).read(field, type), ZoneOffset.UTC);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      INT       | 1,234,567                 |                  | 1234567
      INT       | 1\u202F234                |                  | 1234
      INT       | \u22125.0                 |                  | -5
      INT       | 2.345E+03                 |                  | 2345
      BIGINT    | -9223372036854775808      |                  | -9223372036854775808
      DECIMAL   | 1,234.50                  |                  | 1234.50
      DOUBLE    | -0                        |                  | -0
      DOUBLE    | -Infinity                 |                  | -Infinity
      FLOAT     | 1e+20                     |                  | 1e+20
      TIME      | 12:05 am                  |                  | 00:05:00
      TIME      | 01:02:03.123456789        |                  | 01:02:03.123456789
      DATE      | 8-Dec-2001                |                  | 2001-12-08
      DATE      | Jan 1 2000                |                  | 2000-01-01
      DATE      | Sept. 3rd, 2009           |                  | 2009-09-03
      DATE      | Monday, 8 January 2001    |                  | 2001-01-08
      DATE      | 08JAN2001                 |                  | 2001-01-08
      DATE      | 2001-Mar-08               |                  | 2001-03-08
      DATE      | Mar 8 2001                | dd/MM/yyyy       | 2001-03-08
      DATE      | March 2001                | MMM yyyy         | 2001-03-01
      TIMESTAMP | May 1, 2000 at 2:30 PM    |                  | 2000-05-01 14:30:00
      TIMESTAMP | 10/Oct/2000:13:55 -0700   |                  | 2000-10-10 20:55:00
      TIMESTAMP | Mon Jan  8 14:30 UTC 2001 |                  | 2001-01-08 14:30:00
      TIMESTAMP | Jan 8 2001 9:30 GMT+0100  |                  | 2001-01-08 08:30:00
      TIMESTAMP | 1/8/2001, 2:30:00 PM      | M/d/yyyy         | 2001-01-08 14:30:00
      DATE      | 3/4/68                    | dd/MM/yy         | 1968-04-03
      DATE      | 20240403                  | yyyyMMdd         | 2024-04-03
      DATE      | 2024-04-03                | MM/dd/yyyy       | 2024-04-03
      DATE      | 2024-04-03                | yyyy-dd-MM       | 2024-03-04
      TIMESTAMP | 2001/1/8 2:30 PM          |                  | 2001-01-08 14:30:00
      TIMESTAMP | 2001-01-08T14:30          |                  | 2001-01-08 14:30:00
      TIMESTAMP | 2001-01-08 14:30:00-05:00 |                  | 2001-01-08 19:30:00
      TIMESTAMP | 03/04/2024 14:30          | MM/dd/yyyy       | 2024-03-04 14:30:00
      TIMESTAMP | 03.04.2024 14:30:09       | dd.MM.yyyy HH:mm | 2024-04-03 14:30:09
      """)
  void aSpellingGivesItsValue(ScalarType type, String field, String pattern, String value) {
    assertThat(read(type, field, pattern)).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      BIGINT    | 1.23457E+11      |                  | dropped digits
      DECIMAL   | 1.23457E+11      |                  | dropped digits
      INT       | 1.5              |                  | not a valid INT
      INT       | -                |                  | not a valid INT
      DOUBLE    | 1,5              |                  | --decimal-comma
      DATE      | 01-02-03         |                  | --date-format
      DATE      | Jan 1 00         |                  | --first-year
      DATE      | 2023-02-29       |                  | not a valid DATE
      DATE      | 31/04/2024       | dd/MM/yyyy       | does not fit
      DATE      | 03/04/24         | dd/MM/yyyy       | --first-year
      DATE      | 03/04/2024       | dd/mm/yyyy       | needs yyyy, MM and dd
      TIMESTAMP | 03/04/2024 02:30 | dd/MM/yyyy hh:mm | needs HH
      TIME      | 2001-01-08 10:00 |                  | has no date
      """)
  void aDoubtfulSpellingIsRefused(ScalarType type, String field, String pattern, String cause) {
    assertThatThrownBy(() -> read(type, field, pattern))
        .isInstanceOf(RingSqlException.class)
        .hasMessageContainingAll(field, cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      CQLSH  | {(1, 'a'')', 08:15:30.000000000): {town: 'x: y', field_1_: 0x01, days: [2001-01-08]}}
      CQLSH  | {(1, 'a'')', 08:15:30): {town: 'x: y', Zip_Code: 0x01, days: [2001-01-08]}}
      DSBULK | {"[1,\\"a')\\",\\"08:15:30\\"]":{"town":"x: y","Zip Code":"AQ==","days":["2001-01-08"]}}
      """)
  void theToolsTuplesAndUserTypesAreRead(Producer producer, String field) {
    assertThat(readNested(producer, field))
        .isEqualTo(
            "MAP[ROW(1, 'a'')', TIME '08:15:30'), ROW('x: y', X'01', ARRAY[DATE '2001-01-08'])]");
  }

  @Test
  void nullInATupleOrAUserTypeIsNull() {
    assertThat(readNested(Producer.CQLSH, "{(None, 'None', None): {town: , field_1_: , days: }}"))
        .isEqualTo("MAP[ROW(NULL, 'None', NULL), ROW(NULL, NULL, NULL)]");
    assertThat(readNested(Producer.DSBULK, "{\"[null,\\\"\\\",null]\":{\"town\":null}}"))
        .isEqualTo("MAP[ROW(NULL, '', NULL), ROW(NULL, NULL, NULL)]");
  }

  private static String readNested(Producer producer, String field) {
    DataType place =
        new StructType(
            "place",
            List.of("town", "Zip Code", "days"),
            List.of(
                ScalarType.TEXT, ScalarType.BLOB, new SequenceType.ListOf(ScalarType.DATE, true)),
            true);
    DataType key = StructType.tuple(List.of(ScalarType.INT, ScalarType.TEXT, ScalarType.TIME));
    CsvDialect dialect =
        new CsvDialect(
            producer,
            null,
            null,
            null,
            UTF_8,
            null,
            0,
            null,
            CsvDialect.DecimalMark.UNSTATED,
            false,
            false);
    return ValueText.literal(
        new FieldReader(dialect, ZoneOffset.UTC).read(field, new MapType(key, place, false)),
        ZoneOffset.UTC);
  }

  @Test
  void anAbbreviationOfSeveralZonesIsRefused() {
    assertThatThrownBy(() -> read(ScalarType.TIMESTAMP, "Mon Jan 08 14:30:00 IST 2001", null))
        .hasMessageContaining("IST names several time zones");
  }

  @Test
  void aShortYearNeedsItsCentury() {
    assertThatThrownBy(() -> new DateFormat("M/d/yy", null)).hasMessageContaining("--first-year");
  }
}
