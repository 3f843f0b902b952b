package io.ringsql.adapter.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each line of {@code expressions.txt}, which explains its own form. */
class ExpressionTest {
  static List<String> lines() throws IOException {
    try (BufferedReader reader =
        new BufferedReader(
            new InputStreamReader(
                ExpressionTest.class.getResourceAsStream("expressions.txt"), UTF_8))) {
      return reader.lines().filter(line -> !line.isBlank() && !line.startsWith("#")).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("lines")
  void givesTheExpectedAnswer(String line) {
    int arrow = line.lastIndexOf(" => ");
    String expression = line.substring(0, arrow);
    String expected = line.substring(arrow + " => ".length());
    assertThat(answer(expression, expected.contains(" :: "))).as(expression).isEqualTo(expected);
  }

  private static String answer(String expression, boolean withType) {
    try {
      RexNode node = OneRow.convert(expression);
      Object value = OneRow.evaluate(node);
      String text =
          value == null || value instanceof String
              ? ValueText.literal(value, ZoneOffset.UTC)
              : ValueText.format(value, ZoneOffset.UTC);
      return withType ? text + " :: " + RingTypeFactory.nameOf(node.getType()) : text;
    } catch (RingSqlException e) {
      if (e.state() == SqlState.INTERNAL) {
        throw e;
      }
      return "error " + e.state().code();
    }
  }
}
