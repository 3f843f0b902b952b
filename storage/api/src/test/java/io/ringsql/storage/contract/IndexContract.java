package io.ringsql.storage.contract;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.between;
import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.contract.Sandbox.put;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Mutation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a store with indexes promises of them. */
public interface IndexContract {
  Sandbox sandbox();

  default void createIndex(Table table, String column) {
    sandbox()
        .change(
            new SchemaChange.CreateIndex(
                table.keyspace(), "by_" + column, table.name(), column, false));
  }

  default ReadRequest indexed(Table table, String column, Object... values) {
    Index index =
        sandbox().store().schema().keyspace(table.keyspace()).indexes().get("by_" + column);
    return ReadRequest.of(table, new Source.Indexed(index, List.of(values)));
  }

  @Test
  default void indexAgreesWithAScanAfterRandomWrites() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    Random random = new Random(4);
    for (int round = 0; round < 6; round++) {
      List<Mutation> writes = new ArrayList<>();
      for (int i = 0; i < 60; i++) {
        long timestamp = 1 + 40L * round + random.nextInt(80);
        String k = "k" + random.nextInt(8);
        int c = random.nextInt(10);
        writes.add(
            switch (random.nextInt(16)) {
              case 0 -> delete(table, timestamp, k, Slice.ALL);
              case 1 -> delete(table, timestamp, k, between(c, c + 3));
              case 2, 3 -> delete(table, timestamp, k, between(c, c));
              case 4 -> put(table, false, timestamp, 0, k, c, null);
              default -> insert(table, timestamp, k, c, "v" + random.nextInt(4), i);
            });
      }
      box.write(writes);
      if (round == 0) {
        createIndex(table, "a");
        createIndex(table, "c");
      }
      assertAgreesWithScan(table, "a", "v0", "v3", "absent");
      assertAgreesWithScan(table, "c", 2, 5, 7);
    }
  }

  @Test
  default void indexIsFilledWhileWritesGoOn() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    box.write(
        IntStream.range(0, 3000).mapToObj(c -> insert(table, 1, "k" + c % 5, c, "old")).toList());

    CompletableFuture<Void> created = CompletableFuture.runAsync(() -> createIndex(table, "a"));
    for (int c = 0; c < 3000; c += 101) {
      box.write(insert(table, 2, "k" + c % 5, c, "new"));
    }
    created.join();

    assertThat(box.read(indexed(table, "a", "new"))).hasSize(30);
    assertThat(box.read(indexed(table, "a", "old"))).hasSize(2970);
  }

  @Test
  default void indexReadIsFilteredAndLimitedAndExaminesOnlyCandidates() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    createIndex(table, "a");
    box.write(
        IntStream.range(0, 100)
            .mapToObj(c -> insert(table, 1, "k" + c % 7, c, "v" + c % 10, c))
            .toList());
    ReadRequest request =
        indexed(table, "a", "v3")
            .withFilter(new Filter.Comparison(table.column("b"), Filter.Relation.LESS, 40))
            .withPageRows(2);

    assertThat(box.read(request, "c")).containsExactlyInAnyOrder(3, 13, 23, 33);
    assertThat(box.pages(request).stream().mapToLong(Page::rowsExamined).sum()).isEqualTo(10);
    assertThat(box.read(request.withLimits(ReadRequest.UNLIMITED, 3), "c"))
        .hasSize(3)
        .isSubsetOf(3, 13, 23, 33);
  }

  @Test
  default void indexFindsEqualAndLongValuesAndPartsOfKeys() {
    Sandbox box = sandbox();
    Table table =
        box.create(
            box.define("mixed")
                .column("k", ScalarType.INT)
                .column("part", ScalarType.INT)
                .column("price", ScalarType.DECIMAL)
                .column("ratio", ScalarType.DOUBLE)
                .column("body", ScalarType.TEXT)
                .partitionKey("k", "part")
                .clustering("price")
                .descending("price"));
    String text = "x".repeat(100_000);
    List.of("part", "price", "ratio", "body").forEach(column -> createIndex(table, column));
    box.write(
        insert(table, 1, 1, 7, new BigDecimal("1.0"), 0.0, text + "a"),
        insert(table, 1, 2, 8, new BigDecimal("1.00"), -0.0, text + "b"),
        insert(table, 1, 3, 7, BigDecimal.TEN, 1.0, text));

    assertThat(box.read(indexed(table, "part", 7), "k")).containsExactlyInAnyOrder(1, 3);
    assertThat(box.read(indexed(table, "price", BigDecimal.ONE), "k"))
        .containsExactlyInAnyOrder(1, 2);
    assertThat(box.read(indexed(table, "ratio", 0.0), "k")).containsExactlyInAnyOrder(1, 2);
    assertThat(box.read(indexed(table, "body", text + "b"), "k")).containsExactly(2);
  }

  @Test
  default void nothingReturnsAfterTruncateOrDropIndex() {
    Sandbox box = sandbox();
    Table before = box.createEvents();
    createIndex(before, "a");
    box.write(insert(before, 9, "k", 1, "x"));

    box.change(new SchemaChange.Truncate(box.keyspace(), "events"));
    Table table = box.table("events");
    box.write(insert(table, 1, "k", 2, "x"));
    ReadRequest request = indexed(table, "a", "x");
    assertThat(box.read(request, "c")).containsExactly(2);

    box.change(new SchemaChange.DropIndex(box.keyspace(), "by_a", false));
    assertFails(SqlState.SCHEMA_CHANGED, () -> box.read(request));
    box.write(insert(table, 2, "k", 2, "y"), insert(table, 2, "k", 3, "x"));
    createIndex(table, "a");
    assertThat(box.read(indexed(table, "a", "x"), "c")).containsExactly(3);
  }

  private void assertAgreesWithScan(Table table, String column, Object... values) {
    Filter filter = new Filter.In(table.column(column), List.of(values), false);
    assertThat(sandbox().read(indexed(table, column, values).withPageRows(3)))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            sandbox().read(ReadRequest.of(table, Source.everything()).withFilter(filter)));
  }
}
