package io.ringsql.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class CommandUrlTest {
  private static final Map<String, String> ENVIRONMENT =
      Map.of("RINGSQL_PASSWORD", "a&b %", "RINGSQL_TRUSTSTORE_PASSWORD", "trust");

  @Test
  void theEnvironmentGivesWhatTheUrlLeavesOut() {
    assertThat(options("?user=ana&tls=true&truststore=ca.p12"))
        .containsEntry("password", "a&b %")
        .containsEntry("truststorepassword", "trust");
  }

  @Test
  void theUrlsOwnPasswordStands() {
    assertThat(options("?user=ana&password=own")).containsEntry("password", "own");
  }

  @Test
  void aUrlWithNoUserIsSentNoPassword() {
    assertThat(options("")).isEmpty();
  }

  @Test
  void eachEndOfACopyGetsOnlyItsOwnPassword() {
    Map<String, String> environment =
        Map.of("RINGSQL_PASSWORD", "other", "RINGSQL_FROM_PASSWORD", "from");
    String url = "jdbc:ringsql:ring://127.0.0.1?user=ana";

    assertThat(CommandUrl.of(url, "RINGSQL_FROM", environment).parsed().target().options())
        .containsEntry("password", "from");
    assertThat(CommandUrl.of(url, "RINGSQL_TO", environment).parsed().target().options())
        .doesNotContainKey("password");
  }

  private static Map<String, String> options(String query) {
    String url = "jdbc:ringsql:ring://127.0.0.1" + query;
    return CommandUrl.of(url, "RINGSQL", ENVIRONMENT).parsed().target().options();
  }
}
