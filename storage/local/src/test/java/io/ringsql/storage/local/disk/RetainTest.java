package io.ringsql.storage.local.disk;

import static io.ringsql.storage.contract.Sandbox.between;
import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.local.disk.TestTables.START;
import static io.ringsql.storage.local.disk.TestTables.START_MICROS;
import static io.ringsql.storage.local.disk.TestTables.TABLE;
import static io.ringsql.storage.local.disk.TestTables.await;
import static io.ringsql.storage.local.disk.TestTables.read;
import static io.ringsql.storage.local.disk.TestTables.rows;
import static io.ringsql.storage.local.disk.TestTables.stored;
import static io.ringsql.storage.local.disk.TestTables.update;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.write.Mutation;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class RetainTest {
  private static final int ROWS = 8000;
  private static final List<TokenRange> SIXTEENTHS = TokenRange.ALL.split(16);
  private static final List<TokenRange> OWNED =
      List.of(SIXTEENTHS.get(1), SIXTEENTHS.get(2), SIXTEENTHS.get(6));

  @TempDir Path folder;

  @Test
  void whatLiesOutsideGoesWithItsIndexEntriesAndItsSpace() {
    List<Integer> owned =
        IntStream.range(0, ROWS)
            .filter(k -> OWNED.stream().anyMatch(r -> r.contains(Sandbox.key(TABLE, k).token())))
            .boxed()
            .toList();
    Mutation[] deletes =
        IntStream.range(0, ROWS)
            .mapToObj(k -> delete(TABLE, START_MICROS, k, between(5.0, 6.0)))
            .toArray(Mutation[]::new);
    try (LocalData data = TestTables.open(folder)) {
      await(data.apply(rows(ROWS, 1000)));
      long size = data.size();
      CompletableFuture<Void> unawaited = data.apply(update(deletes));

      data.retain(TABLE.id(), OWNED);

      assertThat(unawaited).isCompleted();
      assertThat(size).isGreaterThan(ROWS * 1000);
      assertThat(data.size()).isLessThan(size / 3);
    }
    assertThat(TestTables.indexEntries(folder)).isEqualTo(owned.size());
    try (LocalData data = TestTables.open(folder)) {
      assertThat(read(data, Source.everything(), START).stream().map(row -> row.get(0)).sorted())
          .containsExactlyElementsOf(owned);
      assertThat(stored(data).deletions()).hasSameSizeAs(owned);
    }
  }

  @Test
  void nothingIsWrittenWhenNothingLiesOutside() {
    try (LocalData data = TestTables.open(folder)) {
      await(data.apply(rows(100, 10)));
      long size = data.size();

      data.retain(TABLE.id(), SIXTEENTHS);
      data.retain(TABLE.id() + 1, List.of());

      assertThat(data.size()).isEqualTo(size);
      assertThat(stored(data).rows()).hasSize(100);
    }
  }

  @Test
  void owningNothingEmptiesTheTableButLaterWritesStay() {
    try (LocalData data = LocalData.open(folder, FolderKind.NODE)) {
      await(data.apply(rows(100, 10)));

      data.retain(TABLE.id(), List.of());
      await(data.apply(rows(3, 10)));

      assertThat(stored(data).rows()).hasSize(3);
    }
  }
}
