package io.ringsql.storage.local.segment;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.local.disk.FolderKind;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.image.FolderImage;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.read.KeyFilter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.read.StoreAggregate;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.vector.ConstantVector;
import io.ringsql.storage.vector.ValueFilter;
import io.ringsql.storage.write.Mutation;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Whatever happens to a table, a read gives the same from segments as from rows. {@code
 * -DsegmentSeeds=N} tries that many histories.
 */
final class SegmentPropertyTest {
  private static final int STEPS = 120;

  @TempDir Path folders;

  private Random random;
  private RandomRequests tables;
  private Path folder;
  private LocalData data;
  private Schema schema = Schema.initial();
  private Instant now = Instant.parse("2020-01-01T00:00:00Z");
  private int fromSegments;

  static LongStream seeds() {
    return LongStream.range(0, Integer.getInteger("segmentSeeds", 8));
  }

  @AfterEach
  void close() {
    data.close();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void segmentsReadAsRowsDo(long seed) {
    random = new Random(ValueFilter.mix(seed));
    tables = new RandomRequests(random);
    schema = new SchemaChange.CreateTable(tables.define(), false).applyTo(schema);
    open(folders.resolve("first"));
    write(400);
    for (int step = 0; step < STEPS; step++) {
      act(step);
      compare(tables.read(table()));
      compare(tables.read(table()));
    }
    assertThat(fromSegments).isGreaterThan(STEPS);
  }

  private void act(int step) {
    switch (random.nextInt(50)) {
      case 0 -> data.segments().dropAll();
      case 1, 2 -> data.segments().build(table(), now);
      case 3 -> reopen(folder);
      case 4 -> crash(folders.resolve("crash" + step));
      case 5 -> data.retain(table().id(), tables.range().split(1));
      case 6, 7 -> purge();
      case 8 -> alter(step);
      case 9, 10, 11 -> write(150);
      case 12, 13, 14, 15, 16, 17, 18, 19 -> now = now.plusMillis(random.nextInt(4000));
      default -> write(1 + random.nextInt(10));
    }
  }

  private void write(int count) {
    List<Mutation> mutations = new ArrayList<>();
    now = now.plusMillis(1);
    for (int i = 0; i < count; i++) {
      // Some writes are late, and lose.
      int delay = random.nextInt(10) == 0 ? 5_000_000 : 1000;
      mutations.add(tables.write(table(), now.toEpochMilli() * 1000 - random.nextInt(delay)));
    }
    data.apply(Update.of(mutations, now)).join();
  }

  private void purge() {
    Scan all = Scan.of(table(), Source.everything(), false);
    data.purge(data.read(all, null, 5000).garbage(now), now).join();
  }

  private void alter(int step) {
    List<String> added =
        table().columns().stream().map(TableColumn::name).filter(n -> n.startsWith("n")).toList();
    boolean isStatic = step > STEPS - 20 && !table().clustering().isEmpty();
    SchemaChange change;
    if (random.nextInt(4) == 0) {
      change = new SchemaChange.Truncate("public", "t");
    } else if (added.isEmpty()) {
      SchemaChange.NewColumn column =
          new SchemaChange.NewColumn("n" + step, ScalarType.INT, isStatic);
      change = new SchemaChange.AddColumns("public", "t", List.of(column), false);
    } else {
      change = new SchemaChange.DropColumns("public", "t", added, false);
    }
    schema = change.applyTo(schema);
    data.conformTo(schema);
    compare(ReadRequest.of(table(), Source.everything()).withSelectors(List.of()));
    write(200);
  }

  private void crash(Path image) {
    FolderImage.take(folder, image, Duration.ofMinutes(1));
    reopen(image);
  }

  private void reopen(Path next) {
    data.close();
    open(next);
  }

  private void open(Path next) {
    folder = next;
    data = LocalData.open(folder, FolderKind.EMBEDDED, () -> Long.MAX_VALUE);
    data.segments().setPolicy(SegmentPolicy.eager(tables.oneOf(List.of(9, 40, 160))));
    data.conformTo(schema);
  }

  private Table table() {
    return schema.table("public", "t");
  }

  private void compare(ReadRequest request) {
    // A read that began a while ago must not see what has expired since.
    Instant asOf = random.nextInt(8) == 0 ? now.minusMillis(random.nextInt(9000)) : now;
    ReadOutcome expected = ReadOutcome.ofRows(data, request, asOf);
    if (request.limit() == ReadRequest.UNLIMITED
        && !request.selectors().isEmpty()
        && !request.selectors().get(0).isAggregate()
        && request.selectors().get(0).type() instanceof ScalarType) {
      compareWithKeys(request, expected, asOf);
    }
    ReadOutcome actual = readLocally(request, asOf);
    assertThat(combined(request, actual.rows()))
        .as("%s", request)
        .isEqualTo(combined(request, expected.rows()));
    assertThat(actual.examined()).as("%s", request).isEqualTo(expected.examined());
    fromSegments += actual.fromSegments();
  }

  /** A key filter may drop any row whose value it lacks, and no other. */
  private void compareWithKeys(ReadRequest request, ReadOutcome expected, Instant asOf) {
    TableColumn column = request.selectors().get(0).column();
    Object key = tables.value(column);
    ValueFilter values = ValueFilter.of(new ConstantVector(key, 1));
    if (values != null) {
      ReadOutcome actual =
          readLocally(request.withKeyFilters(List.of(new KeyFilter(column, values))), asOf);
      Function<ReadOutcome, Object> partners =
          reading ->
              combined(
                  request, reading.rows().stream().filter(row -> key.equals(row.get(0))).toList());
      assertThat(partners.apply(actual)).isEqualTo(partners.apply(expected));
      assertThat(actual.examined()).isEqualTo(expected.examined());
    }
  }

  /** Reads as a ring does: up to tokens, now and then from rows, and anew for some pages. */
  private ReadOutcome readLocally(ReadRequest request, Instant asOf) {
    return ReadOutcome.of(
        request,
        asOf,
        random::nextBoolean,
        collector -> {
          LocalRead read = data.localRead(collector);
          return () -> {
            Bytes position = collector.position();
            byte[] until = Keys.tokens(request.table().id(), tables.range()).end();
            boolean ahead = position == null || Keys.compare(position.toArray(), until) < 0;
            return switch (random.nextInt(12)) {
              case 0 -> data.read(collector.scan(), position, Math.min(3, collector.batchRows()));
              case 1 -> read.read(ahead ? until : null);
              default -> read.read(null);
            };
          };
        });
  }

  /** Puts the parts of each group together. Of equal extremes, the first is kept. */
  private static Object combined(ReadRequest request, List<List<Object>> rows) {
    if (!request.aggregates()) {
      return rows;
    }
    List<Selector> selectors = request.selectors();
    int keys = (int) selectors.stream().filter(selector -> !selector.isAggregate()).count();
    Map<List<Object>, List<Object>> groups = new HashMap<>();
    for (List<Object> row : rows) {
      groups.merge(
          row.subList(0, keys),
          row,
          (left, right) -> {
            List<Object> both = new ArrayList<>(left);
            for (int i = keys; i < both.size(); i++) {
              both.set(i, combine(selectors.get(i), left.get(i), right.get(i)));
            }
            return both;
          });
    }
    return groups;
  }

  private static Object combine(Selector selector, Object left, Object right) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    return switch ((StoreAggregate) selector.kind()) {
      case MIN -> selector.type().compare(right, left) < 0 ? right : left;
      case MAX -> selector.type().compare(right, left) > 0 ? right : left;
      default ->
          left instanceof BigDecimal sum ? sum.add((BigDecimal) right) : (Long) left + (Long) right;
    };
  }
}
