package io.ringsql.storage.node;

import static io.ringsql.storage.contract.Sandbox.TIMEOUT;
import static io.ringsql.storage.contract.Sandbox.insert;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Mutation;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;

/** Rows for the sandbox's events table, each in a partition of its own. */
final class Events {
  private Events() {}

  static List<Mutation> inserts(Table table, int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> insert(table, 1, "k" + i, i)).toList();
  }

  static Table create(Store store, String keyspace) {
    Table definition =
        Table.builder(keyspace, "events")
            .column("k", ScalarType.TEXT)
            .column("c", ScalarType.INT)
            .partitionKey("k")
            .clustering("c")
            .build();
    store.changeSchema(new SchemaChange.CreateTable(definition, false), TIMEOUT);
    return store.schema().table(keyspace, "events");
  }

  /** Checks that the table holds exactly the rows numbered from zero up to {@code count}. */
  static void assertHolds(Sandbox box, Table table, int count) {
    assertCountsUpTo(box.read(ReadRequest.of(table, Source.everything()), "c"), count);
  }

  static void assertCountsUpTo(List<Object> numbers, int count) {
    assertThat(numbers.stream().sorted().toList())
        .isEqualTo(IntStream.range(0, count).boxed().toList());
  }

  static void write(Store store, StoreConsistency consistency, List<Mutation> mutations) {
    try {
      store.write(mutations, new RequestOptions(consistency, TIMEOUT)).join();
    } catch (CompletionException e) {
      throw RingSqlException.from(e);
    }
  }
}
