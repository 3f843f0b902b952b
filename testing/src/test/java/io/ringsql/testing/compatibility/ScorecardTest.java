package io.ringsql.testing.compatibility;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import org.junit.jupiter.api.Test;

final class ScorecardTest {
  private static final Optional<Failure> REFUSED = Optional.of(new Failure("0A001", "Refused"));

  private final Scorecard card = new Scorecard("# A cause.\nq1 0A001\n");

  @Test
  void anUnlistedFailureFails() {
    card.add("all", "q1", "SELECT 1", REFUSED);
    card.assertOnlyKnownFailures(Extent.FULL);
    card.add("all", "q2", "SELECT 2", REFUSED);
    assertFails(Extent.SAMPLE, "q2 0A001");
  }

  @Test
  void aListedQueryThatPassesFails() {
    card.add("all", "q1", "SELECT 1", Optional.empty());
    assertFails(Extent.SAMPLE, "q1 passes");
  }

  @Test
  void aListedErrorThatBecomesAWrongAnswerFails() {
    card.add("all", "q1", "SELECT 1", Optional.of(Failure.wrong("Gave 2")));
    assertFails(Extent.SAMPLE, "q1 wrong");
  }

  @Test
  void theFullRunMustMeetEveryListedFailure() {
    card.assertOnlyKnownFailures(Extent.SAMPLE);
    assertFails(Extent.FULL, "never ran");
  }

  @Test
  void aFailureNeedsACause() {
    assertThatIllegalArgumentException().isThrownBy(() -> new Scorecard("# Why.\nq1 x\n\nq2 x"));
  }

  private void assertFails(Extent extent, String message) {
    assertThatThrownBy(() -> card.assertOnlyKnownFailures(extent)).hasMessageContaining(message);
  }
}
