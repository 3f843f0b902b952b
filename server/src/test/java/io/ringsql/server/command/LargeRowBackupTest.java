package io.ringsql.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.local.embedded.EmbeddedStore;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class LargeRowBackupTest extends CommandTest {
  @Test
  void rowFromBeforeTheLimitIsBackedUpAndRestored() {
    sql("csv", "CREATE TABLE t (k INT PRIMARY KEY, a TEXT, b TEXT, c TEXT)");
    RequestOptions unlimited =
        new RequestOptions(StoreConsistency.QUORUM, Duration.ofMinutes(1)).forRestoring();
    try (Store store = EmbeddedStore.open(folder.resolve("store"), Clock.systemUTC())) {
      Table table = store.schema().table("public", "t");
      for (String column : List.of("a", "b", "c")) {
        Change put =
            new Change.Put(
                List.of(),
                List.of(table.column(column)),
                List.of("x".repeat(7_500_000)),
                true,
                1,
                0);
        store
            .write(
                List.of(new Mutation(table, PartitionKey.of(table, List.of(1)), List.of(put))),
                unlimited)
            .join();
      }
    }
    String backup = folder.resolve("backup").toString();
    String restored = "jdbc:ringsql:embedded:" + folder.resolve("restored");
    run("backup", url(), backup);
    run("restore", backup, restored);

    String query =
        "SELECT CHAR_LENGTH(a) + CHAR_LENGTH(b) + CHAR_LENGTH(c) AS n FROM t WHERE k = 1";
    assertThat(run("sql", restored, "--format", "csv", "-e", query).out())
        .containsExactly("n", "22500000");
  }
}
