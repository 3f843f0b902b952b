package io.ringsql.storage.ring;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.ring.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Delivery is driven by hand. */
class RingViewTest implements Transport {
  private static final List<Address> NODES = List.of(new Address("a", 1), new Address("b", 1));
  private static final Response CUT_OFF = new Response.Failure(SqlState.UNAVAILABLE, "too few");

  private final List<Receiver> sent = new ArrayList<>();

  @Override
  public void send(Address node, Request request, Deadline deadline, Receiver receiver) {
    sent.add(receiver);
  }

  @Override
  public boolean isUp(Address node) {
    return true;
  }

  @Test
  void aCoordinatorThatIsCutOffIsPassedOver() {
    CompletableFuture<QuorumCall.Result> result = ask();

    sent.get(0).answered(CUT_OFF);
    assertThat(result).isNotDone();
    sent.get(1).answered(new Response.Done());

    assertThat(result.getNow(null).answer()).isEqualTo(new Response.Done());
  }

  @Test
  void itsRefusalStandsIfNoOtherDoesBetter() {
    CompletableFuture<QuorumCall.Result> result = ask();

    sent.get(0).answered(CUT_OFF);
    sent.get(1).failed(SqlState.CONNECTION_LOST.error("gone"), true);

    assertThat(result.getNow(null).answer()).isEqualTo(CUT_OFF);
    assertThat(result.getNow(null).unanswered()).isTrue();
  }

  @Test
  void aDiskFaultStandsOnlyIfEveryNodeHasOne() {
    Response full = new Response.Failure(SqlState.DISK_FULL, "full");
    CompletableFuture<QuorumCall.Result> allFull = ask();
    sent.get(0).answered(full);
    sent.get(1).answered(full);
    CompletableFuture<QuorumCall.Result> oneFull = ask();
    sent.get(2).answered(full);
    sent.get(3).answered(CUT_OFF);

    assertThat(allFull.getNow(null).answer()).isEqualTo(full);
    assertThat(oneFull.getNow(null).answer().isFailure(SqlState.UNAVAILABLE)).isTrue();
  }

  @Test
  void anyOtherFailureIsFinal() {
    CompletableFuture<QuorumCall.Result> result = ask();
    Response unknown = new Response.Failure(SqlState.OUTCOME_UNKNOWN, "perhaps");

    sent.get(0).answered(unknown);

    assertThat(result.getNow(null).answer()).isEqualTo(unknown);
    assertThat(sent).hasSize(1);
  }

  private CompletableFuture<QuorumCall.Result> ask() {
    Member founder = new Member(UUID.randomUUID(), NODES.get(0), List.of(0L));
    RingView ring = new RingView(Metadata.founding(UUID.randomUUID(), founder), this, () -> 0);
    return ring.askOne(NODES, Request.PING, ring.deadline(Duration.ofDays(1)));
  }
}
