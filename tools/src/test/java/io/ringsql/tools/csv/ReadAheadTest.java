package io.ringsql.tools.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

final class ReadAheadTest {
  private static final String[] VALUES = {"x".repeat(1000)};

  private final AtomicLong parsed = new AtomicLong();
  private final CountDownLatch inputClosed = new CountDownLatch(1);

  @Test
  void aFailureComesAfterEveryEarlierRecord() {
    RuntimeException failure = new IllegalStateException();
    try (ReadAhead ahead =
        new ReadAhead(
            () -> {
              if (parsed.get() == 30_000) {
                throw failure;
              }
              return parse();
            },
            inputClosed::countDown)) {
      for (int line = 1; line <= 30_000; line++) {
        assertThat(ahead.next().line()).isEqualTo(line);
      }

      assertThatThrownBy(ahead::next).isSameAs(failure);
      assertThat(inputClosed.getCount()).isZero();
    }
  }

  @Test
  void anEndlessInputIsReadOnlyALittleAheadAndThenClosed() throws InterruptedException {
    try (ReadAhead ahead = new ReadAhead(this::parse, inputClosed::countDown)) {
      assertThat(ahead.next().line()).isEqualTo(1);
    }

    assertThat(inputClosed.await(1, TimeUnit.MINUTES)).isTrue();
    assertThat(parsed.get()).isLessThan(10_000);
  }

  private CsvRecord parse() {
    return new CsvRecord(parsed.incrementAndGet(), VALUES, false);
  }
}
