package io.ringsql.storage.local.segment;

import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.read.StoreAggregate;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableBuilder;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.ElementEdit;
import io.ringsql.storage.write.Mutation;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** Makes a table of many types, and random writes and reads of it. */
final class RandomRequests {

  private static final List<ScalarType> KEY_TYPES =
      List.of(
          ScalarType.INT, ScalarType.TEXT, ScalarType.DECIMAL, ScalarType.DOUBLE, ScalarType.UUID);

  private static final List<ScalarType> TYPES =
      List.of(
          ScalarType.INT,
          ScalarType.BIGINT,
          ScalarType.DECIMAL,
          ScalarType.TEXT,
          ScalarType.DOUBLE,
          ScalarType.FLOAT,
          ScalarType.DATE,
          ScalarType.BOOLEAN,
          ScalarType.UUID,
          ScalarType.BLOB,
          ScalarType.INET,
          ScalarType.TIMEUUID,
          ScalarType.VARINT,
          ScalarType.TINYINT,
          ScalarType.TIME,
          ScalarType.TIMESTAMP);

  private static final double[] DOUBLES = {
    0.0, -0.0, 1.5, -1.5, 2.25, Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY
  };

  private final Random random;

  /** One value in this many is odd: of another scale, extreme or large. */
  private final int oddness;

  RandomRequests(Random random) {
    this.random = random;
    oddness = oneOf(List.of(5, 200, 1_000_000));
  }

  Table define() {
    TableBuilder table = Table.builder("public", "t").column("k", oneOf(KEY_TYPES));
    int clustering = random.nextInt(5) == 0 ? 0 : 1 + random.nextInt(2);
    String[] names = new String[clustering];
    for (int i = 0; i < clustering; i++) {
      names[i] = "c" + i;
      table.column(names[i], oneOf(KEY_TYPES));
    }
    TYPES.forEach(type -> table.column("v_" + type.cqlName(), type));
    table.column("tags", new SequenceType.SetOf(ScalarType.INT, false));
    table.partitionKey("k").clustering(names);
    Stream.of(names).filter(name -> random.nextBoolean()).forEach(table::descending);
    return table.build();
  }

  Mutation write(Table table, long timestamp) {
    int kind = random.nextInt(40);
    List<Object> clustering = prefix(table, table.clustering().size());
    int ttl = random.nextInt(8) == 0 ? 1 + random.nextInt(30) : 0;
    Change change;
    if (kind == 0) {
      change = new Change.Delete(slices(table).get(0), timestamp);
    } else if (kind < 4) {
      change = new Change.Delete(Slice.of(clustering), timestamp);
    } else if (kind < 6) {
      List<Integer> elements = List.of(random.nextInt(2));
      ElementEdit edit = kind == 4 ? ElementEdit.add(elements) : ElementEdit.remove(elements);
      change = new Change.Elements(clustering, table.column("tags"), edit, timestamp, ttl, 0);
    } else {
      boolean inserts = kind > 15;
      List<TableColumn> columns =
          scalars(table).stream()
              .filter(column -> !column.isKey() && (inserts || random.nextInt(4) == 0))
              .toList();
      List<Object> values = new ArrayList<>();
      for (TableColumn column : columns) {
        values.add(column.id() % 3 > 0 && random.nextInt(6) == 0 ? null : value(column));
      }
      change =
          new Change.Put(clustering, columns, values, inserts || columns.isEmpty(), timestamp, ttl);
    }
    return new Mutation(table, key(table), List.of(change));
  }

  ReadRequest read(Table table) {
    List<Selector> selectors = new ArrayList<>();
    boolean aggregates = random.nextInt(3) == 0;
    for (int i = random.nextInt(aggregates ? 4 : 6); i > 0; i--) {
      boolean any = !aggregates && random.nextInt(10) == 0;
      selectors.add(Selector.value(oneOf(any ? table.columns() : scalars(table))));
    }
    for (int i = aggregates ? 1 + random.nextInt(4) : 0; i > 0; i--) {
      StoreAggregate kind = oneOf(List.of(StoreAggregate.values()));
      List<TableColumn> fit = scalars(table).stream().filter(c -> kind.accepts(c.type())).toList();
      selectors.add(new Selector(oneOf(fit), kind));
    }
    long limit = aggregates || random.nextInt(4) > 0 ? ReadRequest.UNLIMITED : random.nextInt(60);
    return ReadRequest.of(table, source(table))
        .withSelectors(selectors)
        .withFilter(random.nextInt(3) == 0 ? Filter.ALL : filter(table, 2))
        .withLimits(ReadRequest.UNLIMITED, limit)
        .withPage(oneOf(List.of(3, 20, 5000)), oneOf(List.of(7, 100, 50_000)));
  }

  TokenRange range() {
    long one = random.nextLong();
    long other = random.nextLong();
    return new TokenRange(Math.min(one, other), Math.max(one, other));
  }

  Object value(TableColumn column) {
    int number = random.nextInt(8);
    return random.nextInt(oddness) == 0 ? oddValue(column, number) : value(column, number);
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  static List<TableColumn> scalars(Table table) {
    return table.columns().stream().filter(column -> column.type() instanceof ScalarType).toList();
  }

  private Object oddValue(TableColumn column, int number) {
    return switch ((ScalarType) column.type()) {
      case BIGINT -> number % 2 == 0 ? Long.MAX_VALUE - number : Long.MIN_VALUE + number;
      case INT -> number * 100_000;
      case VARINT -> BigDecimal.valueOf(-7).pow(20 + number);
      case TIMESTAMP ->
          Instant.ofEpochMilli(number % 2 == 0 ? Long.MAX_VALUE - number : Long.MIN_VALUE + number);
      case DECIMAL -> BigDecimal.valueOf(number * 5L, random.nextInt(5) - 1);
      case TEXT -> "\uD83D\uDE00".repeat(number * 5) + "\uFFFD";
      case BLOB -> Bytes.copyOf(new byte[number * 700]);
      default -> value(column, number);
    };
  }

  private static Object value(TableColumn column, int number) {
    return switch ((ScalarType) column.type()) {
      case INT -> number - 3;
      case BIGINT -> (number - 3L) << 33;
      case DECIMAL -> BigDecimal.valueOf(number * 50L - 100, 2);
      case TEXT -> "v" + "x".repeat(number % 9) + number;
      case DOUBLE -> number < DOUBLES.length ? DOUBLES[number] : (double) number;
      case FLOAT -> (float) DOUBLES[number];
      case DATE -> LocalDate.ofEpochDay(number * 400L - 1000);
      case BOOLEAN -> number % 2 == 0;
      case INET -> number % 3 == 0 ? "::" + (number + 1) : number * 35 + ".0.0.1";
      case TIMEUUID -> new UUID((number * 0x3141592653589793L & ~0xF000L) | 0x1000, Long.MIN_VALUE);
      case VARINT -> BigDecimal.valueOf(number * 200L - 600);
      case TINYINT -> (byte) (number * 36);
      case TIME -> LocalTime.of(3 * number, 0);
      case TIMESTAMP -> Instant.ofEpochMilli(number - 3L);
      case UUID -> new UUID(number * 0x3141592653589793L, number);
      default -> Bytes.copyOf(new byte[number]);
    };
  }

  private PartitionKey key(Table table) {
    int partitions = table.clustering().size() == 2 ? 6 : 40;
    int number = random.nextInt(table.clustering().isEmpty() ? 300 : partitions);
    return PartitionKey.of(table, List.of(value(table.partitionKey().get(0), number)));
  }

  private List<Object> prefix(Table table, int length) {
    return table.clustering().stream().limit(length).map(this::value).toList();
  }

  private List<Slice> slices(Table table) {
    List<Slice> slices = new ArrayList<>();
    for (int i = table.clustering().isEmpty() ? 0 : 2; i > 0; i--) {
      slices.add(new Slice(bound(table), bound(table)));
    }
    List<Slice> apart = Slice.normalize(table, slices);
    return apart.isEmpty() ? List.of(Slice.ALL) : apart;
  }

  private Bound bound(Table table) {
    int length = random.nextInt(table.clustering().size() + 1);
    return new Bound(prefix(table, length), random.nextBoolean());
  }

  private Source source(Table table) {
    List<Slice> slices = random.nextInt(3) == 0 ? slices(table) : List.of(Slice.ALL);
    return switch (random.nextInt(5)) {
      case 0 ->
          new Source.Partitions(
              Stream.of(key(table), key(table))
                  .distinct()
                  .map(key -> new Source.Partition(key, slices))
                  .toList());
      case 1 -> {
        List<TokenRange> thirds = range().split(3);
        yield new Source.TokenRanges(List.of(thirds.get(0), thirds.get(2)), slices);
      }
      default -> new Source.TokenRanges(List.of(TokenRange.ALL), slices);
    };
  }

  private Filter filter(Table table, int depth) {
    TableColumn column = oneOf(scalars(table));
    return switch (random.nextInt(depth > 0 ? 8 : 5)) {
      case 0 -> new Filter.IsNull(column, random.nextBoolean());
      case 1 ->
          new Filter.In(column, List.of(constant(column), constant(column)), random.nextBoolean());
      case 2 -> new Filter.And(List.of(comparison(column), comparison(column)));
      case 3, 4 -> comparison(column);
      case 5 -> new Filter.And(List.of(filter(table, depth - 1), filter(table, depth - 1)));
      default -> new Filter.Or(List.of(filter(table, depth - 1), filter(table, depth - 1)));
    };
  }

  private Filter comparison(TableColumn column) {
    return new Filter.Comparison(
        column, oneOf(List.of(Filter.Relation.values())), constant(column));
  }

  private Object constant(TableColumn column) {
    return random.nextInt(3) == 0 ? oddValue(column, random.nextInt(8)) : value(column);
  }
}
