package io.ringsql.storage.cassandra;

import static io.ringsql.storage.contract.Sandbox.between;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.contract.Sandbox.partition;
import static io.ringsql.storage.contract.Sandbox.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.Store;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.contract.StoreContract;
import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class CassandraStoreContractTest extends StoreContract {
  private static Store store;

  @BeforeAll
  static void open() {
    store = new StoreTarget("cassandra", TestCassandra.shared().location()).open(Sandbox.TIMEOUT);
  }

  @AfterAll
  static void close() {
    store.close();
  }

  @Override
  protected Store store() {
    return store;
  }

  @Override
  protected int replicationFactor() {
    return 1;
  }

  /** Cassandra settles a tie cell by cell, for the greater value. */
  @Test
  @Override
  public void onATieOneWriteWinsInEveryCellWhateverTheOrder() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    box.write(insert(table, 5, "k", 1, "z", 1), insert(table, 5, "k", 2, "a", 9));
    box.write(insert(table, 5, "k", 1, "a", 9), insert(table, 5, "k", 2, "z", 1));
    assertThat(box.readAll(table)).containsExactly(row("k", 1, "z", 9), row("k", 2, "z", 9));
  }

  /** Cassandra keeps the two zeros as two rows, so either constant must find both. */
  @Test
  @Override
  public void equalNumbersAreOneClusteringKey() {
    Sandbox box = sandbox();
    Table table =
        box.create(
            box.define("numbers")
                .column("k", ScalarType.INT)
                .column("level", ScalarType.DOUBLE)
                .column("price", ScalarType.DECIMAL)
                .partitionKey("k")
                .clustering("level", "price"));
    box.write(insert(table, 1, 1, -0.0, new BigDecimal("1.00")));
    box.write(insert(table, 1, 1, 0.0, new BigDecimal("1.0")));
    box.write(insert(table, 2, 1, 0.0, new BigDecimal("1.000")));
    for (double zero : new double[] {0.0, -0.0}) {
      for (Slice slice :
          List.of(
              between(zero, zero),
              between(zero, 1.0),
              between(-1.0, zero),
              Slice.of(row(zero, BigDecimal.ONE)))) {
        assertThat(box.read(partition(table, 1, slice), "level")).containsExactly(-0.0, 0.0);
      }
      assertThat(box.read(partition(table, 1, new Slice(Bound.after(row(zero)), Bound.LAST))))
          .isEmpty();
      assertThat(box.read(partition(table, 1, new Slice(Bound.FIRST, Bound.before(row(zero))))))
          .isEmpty();
    }
  }
}
