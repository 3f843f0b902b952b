package io.ringsql.storage;

import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableBuilder;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A column of each type, and a value for it. A stored folder holds these, so they never change. */
public final class EveryType {
  public record Sample(String column, DataType type, Object value) {}

  public static final List<Sample> SAMPLES =
      List.of(
          scalar(ScalarType.TEXT, "çö\0k 😀"),
          scalar(ScalarType.ASCII, "plain"),
          scalar(ScalarType.TINYINT, (byte) -7),
          scalar(ScalarType.SMALLINT, (short) 300),
          scalar(ScalarType.INT, -70_000),
          scalar(ScalarType.BIGINT, Long.MAX_VALUE),
          scalar(ScalarType.VARINT, new BigDecimal("-123456789012345678901234567890")),
          scalar(ScalarType.DECIMAL, new BigDecimal("12.500")),
          scalar(ScalarType.FLOAT, -0.0f),
          scalar(ScalarType.DOUBLE, 0.1),
          scalar(ScalarType.BOOLEAN, true),
          scalar(ScalarType.BLOB, Bytes.copyOf(new byte[] {0, -1, 0, 0})),
          scalar(ScalarType.INET, "192.0.2.1"),
          scalar(ScalarType.DATE, LocalDate.parse("1969-07-20")),
          scalar(ScalarType.TIME, LocalTime.parse("23:59:58.123456789")),
          scalar(ScalarType.TIMESTAMP, Instant.parse("2001-02-03T04:05:06.789Z")),
          scalar(ScalarType.UUID, UUID.fromString("f47ac10b-58cc-4372-a567-0e02b2c3d479")),
          scalar(ScalarType.TIMEUUID, UUID.fromString("50554d6e-29bb-11e5-b345-feff819cdc9f")),
          new Sample("a_list", new SequenceType.ListOf(ScalarType.INT, true), List.of(2, 1, 2)),
          new Sample("a_set", new SequenceType.SetOf(ScalarType.TEXT, true), List.of("a", "b")),
          new Sample(
              "a_map", new MapType(ScalarType.TEXT, ScalarType.BIGINT, true), Map.of("x", 1L)),
          new Sample("a_vector", new SequenceType.VectorOf(ScalarType.FLOAT, 2), List.of(1f, 2f)));

  private EveryType() {}

  /**
   * Defines a table with each type as a clustering column, every other one descending, and as a
   * regular one.
   */
  public static Table table(String keyspace) {
    TableBuilder table =
        Table.builder(keyspace, "every_type")
            .column("k1", ScalarType.TEXT)
            .column("k2", ScalarType.INT)
            .partitionKey("k1", "k2");
    List<String> clustering = new ArrayList<>();
    for (int i = 0; i < SAMPLES.size(); i++) {
      String name = "key_" + SAMPLES.get(i).column;
      table.column(name, SAMPLES.get(i).type);
      clustering.add(name);
      if (i % 2 == 1) {
        table.descending(name);
      }
    }
    SAMPLES.forEach(sample -> table.column(sample.column, sample.type));
    return table.clustering(clustering.toArray(String[]::new)).build();
  }

  /** Returns a row of {@link #table}. */
  public static Object[] row() {
    List<Object> row = new ArrayList<>(List.of("k", 1));
    Stream.concat(SAMPLES.stream(), SAMPLES.stream()).forEach(sample -> row.add(sample.value));
    return row.toArray();
  }

  private static Sample scalar(ScalarType type, Object value) {
    return new Sample("a_" + type.cqlName(), type, value);
  }
}
