package io.ringsql.server.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.session.history.FinishedStatement;
import io.ringsql.adapter.session.history.Verdict;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

final class SlowLogTest {
  @Test
  void aStatementIsOneLineFromTheThresholdOn() {
    assertThat(line(999, "SELECT a FROM t", null)).isEmpty();
    assertThat(line(1000, "SELECT \"a\nb\" -- why\r\nFROM t WHERE k = $1", null))
        .contains(
            "Slow statement of ann: 1000 ms, 3 rows: SELECT \"a b\" -- why FROM t WHERE k = $1");
  }

  @Test
  void noValueIsShown() {
    assertThat(
            line(
                    1000,
                    "UPDATE t SET password = 'it''s', b = E'\\'x', c = $$y$$ WHERE k IN (42, 0xab)",
                    null)
                .orElseThrow())
        .endsWith(": UPDATE t SET password = ?, b = ?, c = ? WHERE k IN (?, ?)");
    assertThat(line(1000, "INSERT INTO t VALUES ('cut sho...", null).orElseThrow())
        .endsWith("VALUES ( ...");
    assertThat(line(1000, "CREATE USER bob PASSWORD hunter2", SqlState.UNSUPPORTED).orElseThrow())
        .endsWith("failed with 0A001: CREATE USER bob PASSWORD ...");
  }

  private static Optional<String> line(long millis, String sql, SqlState failure) {
    return new SlowLog(Duration.ofSeconds(1))
        .lineFor(
            new FinishedStatement(
                Instant.EPOCH,
                "ann",
                null,
                sql,
                List.of(),
                null,
                3,
                Duration.ofMillis(millis),
                Verdict.PASSED,
                failure));
  }
}
