package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Parameters that a column does not store as they are still find the row that they wrote. */
class FoundValueTest extends SessionFixture {
  private static final Instant INSTANT = Instant.parse("2024-06-01T12:00:00.123456789Z");
  private static final LocalDateTime CLOCK = LocalDateTime.parse("1969-06-01T12:00:00.123456789");

  static Stream<Arguments> values() {
    return Stream.of(
        Arguments.of("TIMESTAMP", INSTANT),
        Arguments.of("TIMESTAMP", CLOCK),
        Arguments.of("TIME", CLOCK),
        Arguments.of("TEXT", INSTANT),
        Arguments.of("FLOAT", 1.1),
        Arguments.of("FLOAT", new BigDecimal("1.1")),
        Arguments.of("FLOAT", 16_777_217),
        Arguments.of("DECIMAL", 1.1f),
        Arguments.of("VECTOR<FLOAT, 2>", List.of(1.1, 2)),
        Arguments.of(
            "FROZEN<SET<TIMESTAMP>>",
            List.of(INSTANT.plusSeconds(1), INSTANT, INSTANT.plusNanos(1))),
        Arguments.of("FROZEN<SET<TEXT>>", List.of(9, 10)),
        Arguments.of("FROZEN<LIST<TEXT>>", List.of(INSTANT)),
        Arguments.of("FROZEN<MAP<FLOAT, TIMESTAMP>>", Map.of(2.2, INSTANT, 1.1, INSTANT)),
        Arguments.of("FROZEN<SET<INT>>", "[2, 1]"));
  }

  @ParameterizedTest
  @MethodSource("values")
  void findsUpdatesAndDeletesItsRow(String type, Object value) {
    run("CREATE TABLE t (k INT, c %s, v %s, n INT, PRIMARY KEY (k, c))".formatted(type, type));
    run("INSERT INTO t VALUES (1, ?, ?, 1)", value, value);

    assertThat(
            rows(
                "SELECT n FROM t WHERE k = 1 AND c IN (?) AND v BETWEEN ? AND ? AND (c, n) >= (?, 1)",
                Collections.nCopies(4, value).toArray()))
        .isEqualTo("1");
    assertThat(rows("SELECT n FROM t WHERE k = 1 AND (c <> ? OR v > ?)", value, value)).isEmpty();
    assertThat(count("UPDATE t SET n = 2 WHERE k = 1 AND c = ? IF v = ?", value, value)).isOne();
    assertThat(count("DELETE FROM t WHERE k = 1 AND c = ?", value)).isOne();
    assertThat(rows("SELECT n FROM t WHERE k = 1")).isEmpty();
  }
}
