package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.adapter.execute.result.BatchResult;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WriteTest extends SessionFixture {
  @BeforeEach
  void createTable() {
    run("CREATE TABLE t (k INT, c INT, v TEXT, PRIMARY KEY (k, c))");
  }

  @Test
  void aBatchAppliesItsEntriesInOrderUpToABadOne() {
    List<List<Object>> entries =
        List.of(List.of(1, "a"), List.of(1, "b"), List.of("x", "c"), List.of(2, "d"));

    BatchResult result =
        session.prepare("INSERT INTO t VALUES (1, ?, ?)").executeBatch(entries, request());

    assertThat(result.counts()).containsExactly(1L, 1L);
    assertThat(result.failure()).hasMessageContaining("Column 'c'");
    assertThat(rows("SELECT c, v FROM t WHERE k = 1")).isEqualTo("1|b");
  }

  @Test
  void aBatchMayGiveOnePartitionMoreThanOneAtomicWriteHolds() {
    String value = "x".repeat(100_000);
    List<List<Object>> entries =
        IntStream.range(0, 100).mapToObj(c -> List.<Object>of(c, value)).toList();

    BatchResult result =
        session.prepare("INSERT INTO t VALUES (1, ?, ?)").executeBatch(entries, request());

    assertThat(result.failure()).isNull();
    assertThat(rows("SELECT COUNT(*) FROM t WHERE k = 1")).isEqualTo("100");
  }

  @Test
  void anInsertNeverReadsItsOwnRows() {
    String text = "x".repeat(200);
    run("INSERT INTO t VALUES (1, 0, ?)", text);
    for (int size = 1; size <= 8192; size *= 2) {
      PreparedSql doubling = session.prepare("INSERT INTO t SELECT k, c + ?, v FROM t WHERE k = 1");
      Result result =
          doubling.execute(List.of(size), new ExecutionOptions(1, 100, new Cancellation()));
      assertThat(((Result.Count) result).count()).isEqualTo(size);
    }
    assertThat(rows("SELECT COUNT(*), MAX(c) FROM t WHERE k = 1 AND v = ?", text))
        .isEqualTo("16384|16383");
  }

  @Test
  void aStreamingWriteThatFailsSaysHowFarItGot() {
    run("CREATE TABLE small (k INT, c SMALLINT, PRIMARY KEY (k, c))");
    run("INSERT INTO t (k, c) VALUES (1, 0)");
    for (int size = 1; size <= 32_768; size *= 2) {
      run("INSERT INTO t (k, c) SELECT k, c + ? FROM t WHERE k = 1", size);
    }

    assertThatThrownBy(() -> run("INSERT INTO small SELECT k, c FROM t WHERE k = 1"))
        .satisfies(
            e -> {
              long applied = Long.parseLong(rows("SELECT COUNT(*) FROM small WHERE k = 1"));
              assertThat(applied).isPositive();
              assertThat(e)
                  .hasMessageEndingWith(
                      String.format(Locale.ROOT, "%,d rows were applied", applied));
            });
  }

  @Test
  void aDeletedRangeAlsoHidesOlderRowsThatArriveLater() {
    run("INSERT INTO t (k, c) VALUES (1, 1), (1, 5) USING TIMESTAMP 10");

    assertThat(count("DELETE FROM t USING TIMESTAMP 20 WHERE k = 1 AND c > 2")).isEqualTo(1);
    run("INSERT INTO t (k, c) VALUES (1, 2), (1, 6) USING TIMESTAMP 15");

    assertThat(rows("SELECT c FROM t WHERE k = 1")).isEqualTo("1 / 2");
  }

  @Test
  void aDeleteWithALeftoverConditionSparesTheRestOfTheRange() {
    run("INSERT INTO t (k, c) VALUES (1, 1), (1, 2), (1, 3)");

    assertThat(count("DELETE FROM t WHERE k = 1 AND MOD(c, 2) = 1")).isEqualTo(2);
    assertThat(rows("SELECT c FROM t WHERE k = 1")).isEqualTo("2");
  }

  @Test
  void aRowOfAThousandColumnsCanBeChanged() {
    run("CREATE TABLE wide (k INT PRIMARY KEY, " + list(1000, i -> "c" + i + " INT", ", ") + ")");
    run("INSERT INTO wide (k) VALUES (1)");

    assertThat(count("UPDATE wide SET c1 = 1 WHERE k = 1")).isEqualTo(1);
    assertThat(count("DELETE FROM wide WHERE k = 1 AND c1 = 1")).isEqualTo(1);
  }

  @Test
  void anUpdateKeepsEachCellsTimeToLive() {
    run("CREATE TABLE e (k INT PRIMARY KEY, a INT, b INT, c INT) WITH default_time_to_live = 9000");
    run("INSERT INTO e (k, a) VALUES (1, 1) USING TTL 500");
    run("INSERT INTO e (k, b) VALUES (1, 1) USING TTL 0");

    run("UPDATE e SET a = 2, b = k + 1, c = 2 WHERE k = 1");

    Table table = session.schema().table("public", "e");
    List<Selector> lives =
        Stream.of("a", "b", "c")
            .map(c -> new Selector(table.column(c), Selector.Aspect.TTL))
            .toList();
    ReadRequest read =
        ReadRequest.of(table, Source.partition(PartitionKey.of(table, List.of(1)), Slice.ALL));
    RequestOptions options = new RequestOptions(StoreConsistency.ONE, Duration.ofSeconds(10));
    try (Pages pages = session.store().read(read.withSelectors(lives), options)) {
      Object[] row = pages.next().rows().get(0);
      assertThat((Integer) row[0]).isBetween(1, 500);
      assertThat(row[1]).isNull();
      assertThat((Integer) row[2]).isBetween(501, 9000);
    }
    assertThat(rows("SELECT * FROM e WHERE k = 1")).isEqualTo("1|2|2|2");
  }
}
