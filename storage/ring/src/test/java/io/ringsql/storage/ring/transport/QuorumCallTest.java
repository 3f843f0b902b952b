package io.ringsql.storage.ring.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Delivery is driven by hand. */
class QuorumCallTest implements Transport {
  private static final List<Address> NODES =
      List.of(new Address("a", 1), new Address("b", 1), new Address("c", 1));
  private static final Response YES = new Response.Done();
  private final RingSqlException down = SqlState.CANNOT_CONNECT.error("down");

  private final List<Receiver> sent = new ArrayList<>();
  private final QuorumCall call =
      new QuorumCall(
          this, NODES, Request.PING, Deadline.after(Duration.ofDays(1), () -> 0), YES::equals);

  @Override
  public void send(Address node, Request request, Deadline deadline, Receiver receiver) {
    sent.add(receiver);
  }

  @Override
  public boolean isUp(Address node) {
    return !node.equals(NODES.get(0));
  }

  @Test
  void nodesThatAreUpComeFirst() {
    assertThat(QuorumCall.upFirst(this, NODES))
        .containsExactly(NODES.get(1), NODES.get(2), NODES.get(0));
  }

  @Test
  void stalledNodeBringsInOneMoreAndMayStillAnswer() {
    CompletableFuture<QuorumCall.Result> result = call.askInTurn(1);
    assertThat(sent).hasSize(1);

    sent.get(0).stalled();
    sent.get(0).answered(YES);

    assertThat(sent).hasSize(2);
    assertThat(result.getNow(null).answers()).containsOnlyKeys(NODES.get(0));
    assertThat(result.getNow(null).unanswered()).isTrue();
  }

  @Test
  void nodesThatNeverGotTheRequestLeaveNoDoubt() {
    CompletableFuture<QuorumCall.Result> result = call.askInTurn(1);

    sent.get(0).failed(down, false);
    sent.get(1).answered(new Response.NotLeader());
    sent.get(2).failed(down, false);

    assertThat(result.getNow(null).answers()).isEmpty();
    assertThat(result.getNow(null).unanswered()).isFalse();
  }

  @Test
  void askingAllEndsOnceTheCountIsOutOfReach() {
    CompletableFuture<QuorumCall.Result> result = call.askAll(2);

    sent.get(0).failed(down, true);
    assertThat(result).isNotDone();
    sent.get(1).failed(down, true);

    assertThat(result.getNow(null).failures()).hasSize(2);
  }

  @Test
  void surveyWaitsForStalledNodesOnlyUntilEnoughAnswered() {
    CompletableFuture<QuorumCall.Result> result = call.gather(2);

    sent.get(0).answered(YES);
    sent.get(1).stalled();
    sent.get(2).stalled();
    assertThat(result).isNotDone();
    sent.get(1).answered(YES);

    assertThat(result.getNow(null).answers()).hasSize(2);
  }
}
