package io.ringsql.storage.contract;

import static io.ringsql.storage.contract.Sandbox.between;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.contract.Sandbox.key;
import static io.ringsql.storage.contract.Sandbox.partition;
import static io.ringsql.storage.contract.Sandbox.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.RandomValues;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every type reads back as written, and sorts in its one order. */
public interface TypeContract {
  Sandbox sandbox();

  @ParameterizedTest
  @EnumSource(ScalarType.class)
  default void valuesReadBackInClusteringOrder(ScalarType type) {
    Sandbox box = sandbox();
    Table table =
        box.create(
            box.define("typed")
                .column("k", ScalarType.INT)
                .column("up", type)
                .column("down", type)
                .column("v", type)
                .partitionKey("k")
                .clustering("up", "down")
                .descending("down"));
    Random random = new Random(1);
    NavigableSet<Object> values = new TreeSet<>(type::compare);
    Stream.generate(() -> RandomValues.of(type, random)).limit(10).forEach(values::add);
    List<List<Object>> rows = new ArrayList<>();
    for (Object up : values) {
      values.descendingSet().forEach(down -> rows.add(row(1, up, down, down)));
    }

    box.write(rows.stream().map(row -> insert(table, 1, row.toArray())).toList());

    assertThat(box.read(partition(table, 1))).isEqualTo(rows);
  }

  @Test
  default void equalNumbersAreOneClusteringKey() {
    Sandbox box = sandbox();
    Table table =
        box.create(
            box.define("numbers")
                .column("k", ScalarType.INT)
                .column("price", ScalarType.DECIMAL)
                .column("level", ScalarType.DOUBLE)
                .partitionKey("k")
                .clustering("price", "level"));
    box.write(insert(table, 2, 1, new BigDecimal("1.00"), -0.0));
    box.write(insert(table, 1, 1, new BigDecimal("1.0"), 0.0));

    assertThat(box.read(partition(table, 1, between(BigDecimal.ONE, BigDecimal.ONE))))
        .containsExactly(row(1, new BigDecimal("1.00"), -0.0));
  }

  @Test
  default void compositePartitionKeyKeepsItsPartsApart() {
    Sandbox box = sandbox();
    Table table =
        box.create(
            box.define("pairs")
                .column("x", ScalarType.TEXT)
                .column("y", ScalarType.TEXT)
                .partitionKey("x", "y"));
    box.write(insert(table, 1, "ab", ""), insert(table, 1, "a", "b"));

    assertThat(box.readAll(table)).containsExactlyInAnyOrder(row("ab", ""), row("a", "b"));
    assertThat(box.read(ReadRequest.of(table, Source.partition(key(table, "a", "b"), Slice.ALL))))
        .containsExactly(row("a", "b"));
  }
}
