package io.ringsql.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ConcurrentReadsTest {
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aBoundedNumberOfReadsAreUnderWayTogether() throws SQLException {
    List<Integer> keys = IntStream.range(0, 3 * ConcurrentReads.MAX_AT_ONCE).boxed().toList();
    Phaser together = new Phaser(ConcurrentReads.MAX_AT_ONCE);
    Set<Thread> readers = ConcurrentHashMap.newKeySet();

    Map<Integer, Integer> values =
        new ConcurrentReads(work -> new Thread(work).start())
            .all(
                keys,
                key -> {
                  readers.add(Thread.currentThread());
                  together.arriveAndAwaitAdvance();
                  return -key;
                });

    assertThat(readers).hasSize(ConcurrentReads.MAX_AT_ONCE);
    assertThat(values.keySet()).containsExactlyElementsOf(keys);
    assertThat(values).allSatisfy((key, value) -> assertThat(value).isEqualTo(-key));
  }

  @Test
  void noKeyIsReadTwiceOrAfterAFailure() {
    List<Integer> read = new ArrayList<>();
    SQLException failure = new SQLException("No replica answered");
    ConcurrentReads.Read<Integer, Integer> failsAtThree =
        key -> {
          read.add(key);
          if (key == 3) {
            throw failure;
          }
          return key;
        };

    assertThatThrownBy(
            () -> new ConcurrentReads(Runnable::run).all(List.of(1, 1, 2, 3, 4), failsAtThree))
        .isSameAs(failure);
    assertThat(read).containsExactly(1, 2, 3);
  }
}
