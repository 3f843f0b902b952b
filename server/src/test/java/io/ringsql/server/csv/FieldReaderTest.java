package io.ringsql.server.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.type.ScalarType;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldReaderTest {
  private static String read(ScalarType type, String field, String pattern) {
    DateFormat format = pattern == null ? null : new DateFormat(pattern, 1950);
    Dialect dialect =
        new Dialect(UTF_8, null, 0, format, Dialect.DecimalMark.UNSTATED, false, false);
    return ValueText.format(new FieldReader(dialect).read(field, type), ZoneOffset.UTC);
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

  @Test
  void aShortYearNeedsItsCentury() {
    assertThatThrownBy(() -> new DateFormat("M/d/yy", null)).hasMessageContaining("--first-year");
  }
}
