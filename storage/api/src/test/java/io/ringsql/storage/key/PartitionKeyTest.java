package io.ringsql.storage.key;

import static io.ringsql.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

final class PartitionKeyTest {
  private static final Table WORDS =
      Table.builder("ks", "words").column("k", ScalarType.TEXT).partitionKey("k").build();
  private static final Table PAIRS =
      Table.builder("ks", "pairs")
          .column("n", ScalarType.INT)
          .column("k", ScalarType.TEXT)
          .partitionKey("n", "k")
          .build();

  @Test
  void tokensEqualCassandras() {
    assertThat(PartitionKey.of(WORDS, List.of("Audi")).token()).isEqualTo(-3835049093039363662L);
    assertThat(PartitionKey.of(WORDS, List.of("東京")).token()).isEqualTo(-3615026463600883905L);
    assertThat(PartitionKey.of(PAIRS, List.of(-7, "k")).token()).isEqualTo(4738276154750153322L);
  }

  @Test
  void longCompositeKeyReadsBack() {
    PartitionKey key = PartitionKey.of(PAIRS, List.of(1, "x".repeat(40_000)));

    assertThat(PartitionKey.decode(PAIRS, key.bytes()).values()).isEqualTo(key.values());
  }

  @Test
  void everyTruncationOfACompositeKeyIsRefused() {
    byte[] bytes = PartitionKey.of(PAIRS, List.of(1, "abc")).bytes();
    for (int length = 0; length < bytes.length; length++) {
      byte[] cut = Arrays.copyOf(bytes, length);
      assertFails(SqlState.CORRUPT_DATA, () -> PartitionKey.decode(PAIRS, cut));
    }
  }

  @Test
  void keyOverTheLimitIsRefused() {
    assertFails(SqlState.LIMIT_EXCEEDED, () -> PartitionKey.of(WORDS, List.of("é".repeat(32_768))));
    assertFails(
        SqlState.LIMIT_EXCEEDED, () -> PartitionKey.of(PAIRS, List.of(1, "x".repeat(65_526))));
  }
}
