package io.ringsql.testing.differential;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.protocol.internal.util.Bytes;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.cassandra.TestCassandra;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.node.TestRing;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** After the same history, every store holds what the plain driver finds in Cassandra. */
final class DifferentialTest {
  /** {@code -Dseeds=1000} searches further. */
  private static final int SEEDS = Integer.getInteger("seeds", 18);

  private static final int SLICES = 4;

  private static TestRing ring;
  private static Sandbox cassandra;
  private static List<Sandbox> ownStores;

  @BeforeAll
  static void start(@TempDir Path folder) {
    ring = TestRing.start(folder.resolve("ring"), 3);
    cassandra = new Sandbox(open("cassandra", TestCassandra.shared().location()));
    TestCassandra.shared()
        .session()
        .execute(
            "ALTER KEYSPACE %s WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}"
                .formatted(cassandra.keyspace()));
    ownStores =
        List.of(
            new Sandbox(open("embedded", folder.resolve("embedded").toString())),
            new Sandbox(open("ring", ring.location())));
  }

  @AfterAll
  static void stop() {
    cassandra.store().close();
    ownStores.forEach(sandbox -> sandbox.store().close());
    ring.close();
  }

  static IntStream seeds() {
    return IntStream.range(0, SEEDS);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void rowsOrderAndTokensAgree(int seed) {
    RandomHistory history = new RandomHistory(seed);
    Copy reference = Copy.of(history, "t" + seed, cassandra);
    List<Copy> others = ownStores.stream().map(it -> Copy.of(history, "t" + seed, it)).toList();

    List<List<Object>> expected = readPlainly(reference.table);
    assertThat(expected).isNotEmpty();
    assertThat(reference.scan()).as("Cassandra: %s", history).isEqualTo(expected);
    others.forEach(copy -> assertThat(copy.scan()).as("%s", history).isEqualTo(expected));

    for (PartitionKey key : history.keys()) {
      for (int i = 0; i < SLICES; i++) {
        Slice slice = history.slice();
        boolean reversed = i % 2 == 1;
        List<List<Object>> rows = reference.read(Source.partition(key, slice), reversed);
        for (Copy copy : others) {
          assertThat(copy.read(Source.partition(key, slice), reversed))
              .as("%s, reversed %s, of %s", slice, reversed, history)
              .isEqualTo(rows);
        }
      }
    }
  }

  /** Returns Cassandra's rows in its own order, having checked the token of each. */
  private static List<List<Object>> readPlainly(Table table) {
    List<Selector> selectors = selectors(table);
    String query =
        "SELECT %s, token(%s) FROM %s"
            .formatted(
                selectors.stream().map(DifferentialTest::cql).collect(joining(", ")),
                table.partitionKey().stream().map(TableColumn::name).collect(joining(", ")),
                table.qualifiedName());
    List<List<Object>> rows = new ArrayList<>();
    for (Row row : TestCassandra.shared().session().execute(query)) {
      List<Object> values = new ArrayList<>();
      for (Selector selector : selectors) {
        ByteBuffer cell = row.getBytesUnsafe(values.size());
        values.add(
            cell == null
                ? null
                : selector.type().decode(Bytes.getArray(cell), 0, cell.remaining()));
      }
      assertThat(keyOf(table, values).token()).isEqualTo(row.getLong(selectors.size()));
      rows.add(values);
    }
    return rows;
  }

  /** The key's columns come first, then the others by name, then the write times. */
  private static List<Selector> selectors(Table table) {
    List<TableColumn> regular =
        table.columns().stream()
            .filter(column -> !column.isKey())
            .sorted(Comparator.comparing(TableColumn::name))
            .toList();
    return Stream.concat(
            Stream.concat(table.primaryKey().stream(), regular.stream()).map(Selector::value),
            regular.stream()
                .filter(column -> !column.type().isMultiCell())
                .map(column -> new Selector(column, Selector.Aspect.WRITE_TIME)))
        .toList();
  }

  private static String cql(Selector selector) {
    String name = selector.column().name();
    return selector.kind() == Selector.Aspect.VALUE ? name : "writetime(" + name + ")";
  }

  private static PartitionKey keyOf(Table table, List<Object> row) {
    return PartitionKey.of(table, row.subList(0, table.partitionKey().size()));
  }

  private static Store open(String scheme, String location) {
    return new StoreTarget(scheme, location).open(Sandbox.TIMEOUT);
  }

  /** One store's table, after the history. */
  private record Copy(Sandbox sandbox, Table table) {
    static Copy of(RandomHistory history, String name, Sandbox sandbox) {
      Table table = sandbox.create(history.define(sandbox.define(name)));
      sandbox.write(history.mutations(table));
      return new Copy(sandbox, table);
    }

    List<List<Object>> read(Source source, boolean reversed) {
      return sandbox.read(
          ReadRequest.of(table, source).withSelectors(selectors(table)).withReversed(reversed));
    }

    /** A scan may interleave partitions. The sort is stable, so each keeps its rows' order. */
    List<List<Object>> scan() {
      return read(Source.everything(), false).stream()
          .sorted(Comparator.comparing(row -> keyOf(table, row)))
          .toList();
    }
  }
}
