package io.ringsql.storage.cassandra.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.ringsql.storage.cassandra.catalog.CqlTypes;
import io.ringsql.storage.cassandra.cql.Cql;
import io.ringsql.storage.cassandra.cql.CqlValues;
import io.ringsql.storage.cassandra.cql.Restriction;
import io.ringsql.storage.cassandra.cql.Selects;
import io.ringsql.storage.cassandra.session.Feature;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.KeyFilter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a read selects in CQL, and how a row of that becomes one field for each selector. Reads of
 * the same selectors share one, on any thread.
 */
final class CqlSelection {
  private static final DataType WRITE_TIMES = new SequenceType.ListOf(ScalarType.BIGINT, true);
  private static final DataType TTLS = new SequenceType.ListOf(ScalarType.INT, true);

  /** Up to this many rows cost less as arrays than as vectors. */
  private static final int FEW_ROWS = 8;

  private interface Field {
    /** Reads a row whose TTLs count from {@code nowInSeconds}. */
    @Nullable Object read(Row row, int nowInSeconds);
  }

  private final Table table;
  private final List<Selector> terms = new ArrayList<>();
  private final List<Selector> selectors;
  private final List<TableColumn> ordered;
  private final boolean hasExpiry;
  private final Field[] fields;
  private final String text;
  private final RowSize rowSize = new RowSize();

  // What every read of one row would otherwise work out again.
  private volatile @Nullable String oneRowText;
  private volatile @Nullable ColumnDefinitions fitting;

  /** {@code ordered} are the clustering columns in which a value of no bytes fails the read. */
  CqlSelection(Table table, List<Selector> selectors, List<TableColumn> ordered) {
    this.table = table;
    this.selectors = selectors;
    this.ordered = ordered;
    this.hasExpiry =
        selectors.stream()
            .map(Selector::kind)
            .anyMatch(
                kind -> kind == Selector.Aspect.EXPIRY || kind == Selector.Aspect.ELEMENT_EXPIRIES);
    this.fields = selectors.stream().map(this::field).toArray(Field[]::new);
    int depth = ordered.stream().mapToInt(table.clustering()::indexOf).max().orElse(-1) + 1;
    table.clustering().subList(0, depth).forEach(column -> position(Selector.value(column)));
    // CQL needs a term, and restricts clustering columns only if some term belongs to the row.
    if (terms.stream().map(Selector::column).noneMatch(CqlSelection::belongsToRow)) {
      List<TableColumn> key =
          table.clustering().isEmpty() ? table.partitionKey() : table.clustering();
      position(Selector.value(key.get(0)));
    }
    this.text = terms.stream().map(Selects::term).collect(joining(", "));
  }

  RowSize rowSize() {
    return rowSize;
  }

  boolean hasExpiry() {
    return hasExpiry;
  }

  /** Says whether a request meets a value of no bytes only after all others of this column. */
  boolean meetsNullLast(TableColumn column, ReadRequest request) {
    return column.descending() != request.reversed() && ordered.contains(column);
  }

  /** Cassandra sorts a value of no bytes low, and it reads as NULL, which SQL sorts high. */
  void checkOrder(List<Row> rows) {
    for (TableColumn column : ordered) {
      int position = positionWith(column);
      for (Row row : rows) {
        ByteBuffer bytes = row.getBytesUnsafe(position);
        if (bytes != null && !bytes.hasRemaining()) {
          throw SqlState.UNSUPPORTED.error(
              "Column '%s' of %s has a value of no bytes, which reads as NULL and which Cassandra"
                  + " sorts low. Order by it with ASC NULLS FIRST or DESC NULLS LAST",
              column.name(), table.qualifiedName());
        }
      }
    }
  }

  String terms() {
    return text;
  }

  /** Returns the read of a row that a partition's key and a restriction name. */
  Cql oneRow(List<ByteBuffer> key, Restriction row) {
    String known = oneRowText;
    if (known == null) {
      known = Selects.partition(table, text, key, row, false).text();
      oneRowText = known;
    }
    List<@Nullable ByteBuffer> values = new ArrayList<>(key);
    values.addAll(requireNonNull(row.onlyPrefix()));
    return new Cql(known, values);
  }

  /** Returns the same terms, followed by a column unless they have it. */
  String termsWith(TableColumn column) {
    return positionWith(column) < terms.size()
        ? text
        : text + ", " + Selects.term(Selector.value(column));
  }

  /** Returns where a row of {@link #termsWith} has that column. */
  int positionWith(TableColumn column) {
    int position = terms.indexOf(Selector.value(column));
    return position < 0 ? terms.size() : position;
  }

  /** Returns the same terms, followed by the primary key and, where it has one, its token. */
  String termsWithKey() {
    StringJoiner all = new StringJoiner(", ").add(text);
    table.primaryKey().forEach(column -> all.add(Selects.term(Selector.value(column))));
    return (table.kind() == Table.Kind.SYSTEM ? all : all.add(Selects.token(table))).toString();
  }

  /** Returns {@link #termsWithKey}, followed by one more column. */
  String termsWithKeyAnd(TableColumn last) {
    return termsWithKey() + ", " + Selects.term(Selector.value(last));
  }

  /** Decodes the rows that may pass the filters. The others' columns are mostly left undecoded. */
  RowBatch decode(List<Row> rows, List<KeyFilter> filters, int nowInSeconds) {
    List<Row> passing = rows;
    for (KeyFilter filter : filters) {
      int position = terms.indexOf(Selector.value(filter.column()));
      if (position >= 0 && passing.size() > FEW_ROWS) {
        ColumnVector keys = CqlVectors.decode(filter.column().type(), passing, position);
        passing = Arrays.stream(filter.values().passing(keys)).mapToObj(passing::get).toList();
      }
    }
    if (passing.size() <= FEW_ROWS) {
      List<@Nullable Object[]> few = new ArrayList<>(passing.size());
      for (Row row : passing) {
        few.add(decode(row, nowInSeconds));
      }
      return RowBatch.ofRows(few);
    }
    ColumnVector[] columns = new ColumnVector[fields.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = column(i, passing, nowInSeconds);
    }
    return RowBatch.of(passing.size(), columns);
  }

  private ColumnVector column(int field, List<Row> rows, int nowInSeconds) {
    Selector selector = selectors.get(field);
    if (selector.kind() == Selector.Aspect.VALUE) {
      return CqlVectors.decode(selector.type(), rows, terms.indexOf(selector));
    }
    VectorBuilder values = new VectorBuilder(rows.size());
    rows.forEach(row -> values.add(fields[field].read(row, nowInSeconds)));
    return values.build();
  }

  private @Nullable Object[] decode(Row row, int nowInSeconds) {
    @Nullable Object[] values = new Object[fields.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = fields[i].read(row, nowInSeconds);
    }
    return values;
  }

  /** Says whether an answer's columns have the types that {@link #decode} takes them for. */
  @SuppressWarnings("ReferenceEquality") // A prepared statement's answers share theirs.
  boolean fits(ColumnDefinitions columns) {
    if (columns == fitting) {
      return true;
    }
    for (int i = 0; i < terms.size(); i++) {
      Selector term = terms.get(i);
      if (term.kind() == Selector.Aspect.VALUE
          && !CqlTypes.matches(columns.get(i).getType(), term.type())) {
        return false;
      }
    }
    fitting = columns;
    return true;
  }

  /** Returns the partition key of a row of {@link #termsWithKey}. */
  List<ByteBuffer> partitionKey(Row row) {
    return bytes(row, terms.size(), table.partitionKey().size());
  }

  /** Returns a copy of the primary key of a row of {@link #termsWithKey}, which pins no page. */
  List<ByteBuffer> primaryKey(Row row) {
    return IntStream.range(terms.size(), terms.size() + table.primaryKey().size())
        .mapToObj(row::getBytesUnsafe)
        .filter(Objects::nonNull)
        .map(part -> ByteBuffer.allocate(part.remaining()).put(part.duplicate()).flip())
        .toList();
  }

  /** Returns the clustering values of a row of {@link #termsWithKey}, up to the first null. */
  List<Object> clustering(Row row) {
    List<Object> values = new ArrayList<>();
    int position = terms.size() + table.partitionKey().size();
    for (TableColumn column : table.clustering()) {
      Object value = CqlValues.decode(column.type(), row.getBytesUnsafe(position++));
      if (value == null) {
        break;
      }
      values.add(value);
    }
    return values;
  }

  /** Returns the token of a row of {@link #termsWithKey}. */
  static long token(Row row) {
    return row.getLong(row.size() - 1);
  }

  static List<ByteBuffer> bytes(Row row, int first, int count) {
    return IntStream.range(first, first + count).mapToObj(row::getBytesUnsafe).toList();
  }

  private static boolean belongsToRow(TableColumn column) {
    return column.role() == TableColumn.Role.CLUSTERING
        || column.role() == TableColumn.Role.REGULAR;
  }

  private Field field(Selector selector) {
    TableColumn column = selector.column();
    boolean value = selector.kind() == Selector.Aspect.VALUE;
    if (!value && (column.isKey() || column.type().equals(ForeignType.COUNTER))) {
      return (row, now) -> null;
    } else if (selector.kind() == Selector.Aspect.EXPIRY) {
      return expiry(column);
    } else if (isOfElements(selector)) {
      return column.type().isMultiCell() ? ofElements(selector) : (row, now) -> null;
    } else if (value || !column.type().isMultiCell()) {
      return term(selector, selector.type());
    }
    // Of a value in several cells, Cassandra gives a list with an entry for each.
    Field times = term(new Selector(column, Selector.Aspect.WRITE_TIME), WRITE_TIMES);
    if (selector.kind() == Selector.Aspect.WRITE_TIME) {
      return (row, now) ->
          present(times.read(row, now)).max(ScalarType.BIGINT::compare).orElse(null);
    }
    Field ttls = term(selector, TTLS);
    return (row, now) -> {
      List<Object> expiring = present(ttls.read(row, now)).toList();
      boolean endless = expiring.size() < present(times.read(row, now)).count();
      return endless ? null : expiring.stream().max(ScalarType.INT::compare).orElse(null);
    };
  }

  static boolean isOfElements(Selector selector) {
    return selector.kind() == Selector.Aspect.ELEMENT_WRITE_TIMES
        || selector.kind() == Selector.Aspect.ELEMENT_EXPIRIES;
  }

  /**
   * Cassandra's lists have null where ours have 0, and leave out a user type's last null fields.
   */
  private Field ofElements(Selector selector) {
    TableColumn column = selector.column();
    Field times = term(new Selector(column, Selector.Aspect.WRITE_TIME), WRITE_TIMES);
    Field entries =
        selector.kind() == Selector.Aspect.ELEMENT_WRITE_TIMES
            ? times
            : term(new Selector(column, Selector.Aspect.TTL), TTLS);
    return (row, now) -> {
      long cells = present(times.read(row, now)).count();
      if (cells == 0) {
        return null;
      }
      long size = column.type() instanceof StructType struct ? struct.parts().size() : cells;
      List<?> shown = entries.read(row, now) instanceof List<?> list ? list : List.of();
      List<Long> all = new ArrayList<>();
      for (int i = 0; i < size; i++) {
        Object entry = i < shown.size() ? shown.get(i) : null;
        if (entry instanceof Integer ttl) {
          all.add(TimeUnit.SECONDS.toMillis((long) now + ttl));
        } else {
          all.add(entry instanceof Long time ? time : 0L);
        }
      }
      return Collections.unmodifiableList(all);
    };
  }

  /** CQL shows only a TTL, so the read states the second from which that counts. */
  private Field expiry(TableColumn column) {
    Selector selector = new Selector(column, Selector.Aspect.TTL);
    Field ttl = field(selector);
    // Whoever reads a value with its expiry may write it again whole, with one TTL for all of it.
    Field each =
        column.type().isMultiCell() && selectors.contains(Selector.value(column))
            ? term(selector, TTLS)
            : (row, now) -> null;
    return (row, now) -> {
      if (each.read(row, now) instanceof List<?> ttls
          && ofLiveCells(column, row, ttls).stream().distinct().count() > 1) {
        return Selector.UNKNOWN_EXPIRY;
      } else if (!(ttl.read(row, now) instanceof Integer seconds)) {
        return null;
      } else if (now == Statement.NO_NOW_IN_SECONDS) {
        throw Feature.NOW_IN_SECONDS.missing();
      } else {
        return TimeUnit.SECONDS.toMillis((long) now + seconds);
      }
    };
  }

  /** A user type's list has an entry for each field, even one without a value. */
  private List<?> ofLiveCells(TableColumn column, Row row, List<?> entries) {
    Object value = CqlValues.decode(column.type(), row.getBytesUnsafe(positionWith(column)));
    return value instanceof RowValue struct
        ? IntStream.range(0, entries.size())
            .filter(i -> struct.fields().get(i) != null)
            .mapToObj(entries::get)
            .toList()
        : entries;
  }

  private Field term(Selector selector, DataType type) {
    int position = position(selector);
    return (row, now) -> CqlValues.decode(type, row.getBytesUnsafe(position));
  }

  private int position(Selector selector) {
    if (!terms.contains(selector)) {
      terms.add(selector);
    }
    return terms.indexOf(selector);
  }

  private static Stream<Object> present(@Nullable Object list) {
    return list instanceof List<?> entries
        ? entries.stream().filter(Objects::nonNull).map(Object.class::cast)
        : Stream.empty();
  }
}
