package io.ringsql.storage.ring;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.ring.placement.Address;
import java.util.List;
import org.junit.jupiter.api.Test;

final class CoordinatorSelectorTest {
  private static final Address A = Address.parse("a");
  private static final Address B = Address.parse("b");
  private static final Address C = Address.parse("c");

  private final CoordinatorSelector selector = new CoordinatorSelector();

  @Test
  void writesFollowOneUnderWayOnlyToTheirOwnReplicas() {
    assertThat(selector.select(List.of(A, B), 100)).containsExactly(A, B);
    assertThat(selector.select(List.of(B, C), 100)).containsExactly(B, C);
    assertThat(selector.select(List.of(C, A, B), 100)).containsExactly(A, B, C);
  }

  @Test
  void loneWriteGoesToItsFirstReplica() {
    selector.select(List.of(A, B), 100);
    selector.release();

    assertThat(selector.select(List.of(B, A), 100)).containsExactly(B, A);
  }

  @Test
  void anotherNodeCoordinatesOnceTheByteLimitIsReached() {
    selector.select(List.of(A, B), CoordinatorSelector.MAX_BYTES);

    assertThat(selector.select(List.of(B, A), 100)).containsExactly(B, A);
    assertThat(selector.select(List.of(A, B), 100)).containsExactly(B, A);
  }
}
