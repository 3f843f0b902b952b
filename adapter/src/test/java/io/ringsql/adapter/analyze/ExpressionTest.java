package io.ringsql.adapter.analyze;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each line of {@code expressions.txt} and {@code zones.txt}, which explain their own form.
 */
class ExpressionTest {
  static List<String> lines() throws IOException {
    return linesOf("expressions.txt");
  }

  static List<String> zonedLines() throws IOException {
    return linesOf("zones.txt");
  }

  private static List<String> linesOf(String file) throws IOException {
    try (BufferedReader reader =
        new BufferedReader(
            new InputStreamReader(ExpressionTest.class.getResourceAsStream(file), UTF_8))) {
      return reader.lines().filter(line -> !line.isBlank() && !line.startsWith("#")).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("lines")
  void givesTheExpectedAnswer(String line) {
    check(line, ZoneOffset.UTC);
  }

  @ParameterizedTest
  @MethodSource("zonedLines")
  void givesTheExpectedAnswerInItsZone(String line) {
    String[] zoneAndRest = line.split(" ", 2);
    check(zoneAndRest[1], ZoneId.of(zoneAndRest[0]));
  }

  private static void check(String line, ZoneId zone) {
    int arrow = line.lastIndexOf(" => ");
    String expression = line.substring(0, arrow);
    String expected = line.substring(arrow + " => ".length());
    assertThat(answer(expression, expected.contains(" :: "), zone))
        .as(expression)
        .isEqualTo(expected);
  }

  private static String answer(String expression, boolean withType, ZoneId zone) {
    try {
      RexNode node = OneRow.convert(expression);
      Object value = OneRow.evaluate(zone, node);
      String text =
          value == null || value instanceof String
              ? ValueText.literal(value, zone)
              : ValueText.format(value, zone);
      return withType ? text + " :: " + RingTypeFactory.nameOf(node.getType()) : text;
    } catch (RingSqlException e) {
      if (e.state() == SqlState.INTERNAL) {
        throw e;
      }
      return "error " + e.state().code();
    }
  }
}
