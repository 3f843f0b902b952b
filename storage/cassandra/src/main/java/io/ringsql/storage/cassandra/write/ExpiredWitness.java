package io.ringsql.storage.cassandra.write;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.uuid.Uuids;
import io.ringsql.storage.cassandra.cql.Cql;
import io.ringsql.storage.cassandra.cql.IfCondition;
import io.ringsql.storage.cassandra.cql.Transactions;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A conditional write to a row that has nothing but its key, and so no cell by which a condition
 * could tell it from a deleted row.
 *
 * <p>One transaction gives it such a cell: a random value, written as of two seconds ago to last
 * one, which no reader sees. If the row then still exists, a second transaction, as of the same
 * time, requires that value. Any delete in between takes the value with it.
 */
record ExpiredWitness(SerialRequests serial, List<IfCondition> conditions, long after) {
  private static final int AGE_SECONDS = 2;

  /** Says whether the write was applied. If not, the row may have changed, or may be in use. */
  boolean apply(List<TableColumn> columns) {
    TableColumn column =
        columns.stream()
            .filter(each -> randomValue(each.type()) != null)
            .findFirst()
            .orElseThrow(() -> refusal("none of its columns can hold a random value"));
    Object value = requireNonNull(randomValue(column.type()));
    Instant now = serial.clock().now();
    int then = Math.toIntExact(now.getEpochSecond() - AGE_SECONDS);
    Transactions statements = new Transactions(serial.write(), now, AGE_SECONDS);
    List<Cql> witness = List.of(statements.briefly(column, value));
    if (!serial.propose(witness, after, then).wasApplied()
        || serial.readSerially(statements.selectWriteTimes(List.of())) == null) {
      return false;
    }
    List<IfCondition> all = new ArrayList<>(conditions);
    all.removeIf(condition -> condition.column().equals(column));
    all.add(IfCondition.Is.value(column, value));
    if (serial.propose(statements.ifMatching(all), after, then).wasApplied()) {
      return true;
    }
    Row row = serial.read(statements.select(), then);
    if (row != null
        && all.stream()
            .allMatch(
                each ->
                    each instanceof IfCondition.Is is
                        && is.isMetBy(serial.bytes(row, is.column())))) {
      throw refusal("paxos_variant v2 cannot test an expired cell");
    }
    return false;
  }

  private RingSqlException refusal(String reason) {
    return SqlState.UNSUPPORTED.error(
        "A row of %s has nothing but its key, and Cassandra cannot require both that it exists and"
            + " that a column is NULL: %s. Give such rows a value in some column",
        serial.table().qualifiedName(), reason);
  }

  /** Returns a value that no other writer will choose, or null if the type has too few. */
  private static @Nullable Object randomValue(DataType type) {
    UUID id = UUID.randomUUID();
    long bits = id.getLeastSignificantBits();
    if (type instanceof SequenceType.ListOf || type instanceof SequenceType.SetOf) {
      Object element = randomValue(type.parts().get(0));
      return element == null ? null : List.of(element);
    } else if (type instanceof MapType map) {
      Object key = randomValue(map.key());
      Object value = randomValue(map.value());
      return key == null || value == null ? null : Map.of(key, value);
    }
    return !(type instanceof ScalarType scalar)
        ? null
        : switch (scalar) {
          case TEXT, ASCII -> id.toString();
          case UUID -> id;
          case TIMEUUID -> new UUID(Uuids.startOf(0).getMostSignificantBits(), bits);
          case INT -> (int) bits;
          case FLOAT -> (float) (int) bits;
          case DOUBLE -> (double) bits;
          case DECIMAL -> BigDecimal.valueOf(bits);
          case TIME -> LocalTime.MIDNIGHT.plusNanos(bits);
          case DATE, INET -> scalar.decode(ScalarType.INT.encode((int) bits), 0, Integer.BYTES);
          case BIGINT, VARINT, TIMESTAMP, BLOB ->
              scalar.decode(ScalarType.BIGINT.encode(bits), 0, Long.BYTES);
          case BOOLEAN, TINYINT, SMALLINT -> null;
        };
  }
}
