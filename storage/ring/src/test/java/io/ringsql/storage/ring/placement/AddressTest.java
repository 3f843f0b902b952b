package io.ringsql.storage.ring.placement;

import static io.ringsql.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.SqlState;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
  @ParameterizedTest
  @CsvSource({
    "db1, db1:7420",
    "' IP-10.Example:80 ', ip-10.example:80",
    "127.0.0.1:65535, 127.0.0.1:65535",
    "[::1], [::1]:7420",
    "[::1]:9, [::1]:9"
  })
  void parses(String text, String canonical) {
    assertThat(Address.parse(text)).hasToString(canonical);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ":7420", "host:", "host:0", "host:65536", "a:b", "::1", "a b", "a/b"})
  void refusesAnythingElse(String text) {
    assertFails(SqlState.INVALID_PROPERTY, () -> Address.parse(text));
  }
}
