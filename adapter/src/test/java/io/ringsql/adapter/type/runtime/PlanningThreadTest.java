package io.ringsql.adapter.type.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class PlanningThreadTest {
  private static final class InitializedWhilePlanning {
    static final String STATE = initialize();

    private static String initialize() {
      PlanningThread.checkpoint();
      return "usable";
    }
  }

  @Test
  void abandonedPlanningLetsAClassInitializeAndThenEnds() {
    Cancellation cancellation = new Cancellation();
    CountDownLatch abandoned = new CountDownLatch(1);
    CompletableFuture<String> state = new CompletableFuture<>();
    CompletableFuture<SqlState> end = new CompletableFuture<>();

    assertThatThrownBy(
            () ->
                PlanningThread.plan(
                    cancellation,
                    () -> {
                      cancellation.cancel();
                      Uninterruptibles.awaitUninterruptibly(abandoned);
                      try {
                        state.complete(InitializedWhilePlanning.STATE);
                        PlanningThread.checkpoint();
                      } catch (RingSqlException e) {
                        end.complete(e.state());
                      } finally {
                        state.complete("not initialized");
                        end.complete(null);
                      }
                      return "a plan";
                    }))
        .isInstanceOf(RingSqlException.class);
    abandoned.countDown();

    assertThat(state.join()).isEqualTo("usable");
    assertThat(end.join()).isEqualTo(SqlState.CANCELLED);
  }
}
