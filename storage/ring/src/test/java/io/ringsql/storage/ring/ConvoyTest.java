package io.ringsql.storage.ring;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.ring.placement.Address;
import java.util.List;
import org.junit.jupiter.api.Test;

final class ConvoyTest {
  private static final Address A = Address.parse("a");
  private static final Address B = Address.parse("b");
  private static final Address C = Address.parse("c");

  private final Convoy convoy = new Convoy();

  @Test
  void writesFollowOneUnderWayOnlyToTheirOwnReplicas() {
    assertThat(convoy.join(List.of(A, B), 100)).containsExactly(A, B);
    assertThat(convoy.join(List.of(B, C), 100)).containsExactly(B, C);
    assertThat(convoy.join(List.of(C, A, B), 100)).containsExactly(A, B, C);
  }

  @Test
  void loneWriteGoesToItsFirstReplica() {
    convoy.join(List.of(A, B), 100);
    convoy.leave();

    assertThat(convoy.join(List.of(B, A), 100)).containsExactly(B, A);
  }

  @Test
  void fullConvoyGivesAnotherNodeItsTurn() {
    convoy.join(List.of(A, B), Convoy.MAX_BYTES);

    assertThat(convoy.join(List.of(B, A), 100)).containsExactly(B, A);
    assertThat(convoy.join(List.of(A, B), 100)).containsExactly(B, A);
  }
}
