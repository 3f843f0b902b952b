package io.ringsql.storage.cassandra.read;

import com.datastax.oss.driver.api.core.cql.Row;
import io.ringsql.storage.cassandra.cql.Cql;
import io.ringsql.storage.cassandra.cql.CqlValues;
import io.ringsql.storage.cassandra.cql.KeyConstants;
import io.ringsql.storage.cassandra.cql.Selects;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.TableColumn;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A read through an index, with a query for each value. For the thread that pulls its pages. */
final class IndexLookup {
  /** By default, a storage-attached index passes over longer values when it is built. */
  private static final int MAX_VALUE_BYTES = 8 * 1024;

  private final ReadRequest request;
  private final CqlSelection selection;
  private final TableColumn column;
  private final List<ReadStep> steps = new ArrayList<>();

  /** A row whose value changes during the read can be in the answers to two queries. */
  private final Set<List<ByteBuffer>> rowsTaken = new HashSet<>();

  private final Map<List<ByteBuffer>, Long> takenByPartition = new HashMap<>();

  private IndexLookup(ReadRequest request, CqlSelection selection, TableColumn column) {
    this.request = request;
    this.selection = selection;
    this.column = column;
  }

  static List<ReadStep> steps(ReadRequest request, CqlSelection selection, Source.Indexed source) {
    TableColumn column = request.table().column(source.index().column());
    IndexLookup lookup = new IndexLookup(request, selection, column);
    for (Object value : source.values()) {
      int length = CqlValues.encode(column.type(), value).remaining();
      if (length > MAX_VALUE_BYTES) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "Cassandra's index %s cannot find a value of over %,d bytes: found %,d",
            source.index().name(), MAX_VALUE_BYTES, length);
      }
      lookup.addSteps(value);
    }
    return lookup.steps;
  }

  private void addSteps(Object value) {
    String terms = selection.termsWithKeyAnd(column);
    for (List<ByteBuffer> spelling : KeyConstants.equalTo(List.of(column), List.of(value))) {
      Cql cql = Selects.indexed(request.table(), terms, column, spelling.get(0));
      steps.add(new ValueStep(this, cql, value, null));
    }
  }

  /** An index may ignore case or accents, so the row's own value decides. */
  private boolean takes(Row row, Object value) {
    Object found = CqlValues.decode(column.type(), row.getBytesUnsafe(row.size() - 1));
    if (found == null || column.type().compare(found, value) != 0) {
      return false;
    } else if (steps.size() > 1 && !rowsTaken.add(selection.primaryKey(row))) {
      return false;
    }
    return request.partitionLimit() == ReadRequest.UNLIMITED
        || takenByPartition.merge(selection.partitionKey(row), 1L, Long::sum)
            <= request.partitionLimit();
  }

  private record ValueStep(
      IndexLookup lookup, Cql cql, Object value, @Nullable ByteBuffer pagingState)
      implements ReadStep {
    @Override
    public Query query() {
      return new Query(cql, pagingState, ReadRequest.UNLIMITED, false, OptionalLong.empty());
    }

    @Override
    public Progress advance(List<Row> rows, @Nullable ByteBuffer nextPage) {
      return new Progress(
          rows.stream().filter(row -> lookup.takes(row, value)).toList(),
          rows.size(),
          nextPage == null ? List.of() : List.of(new ValueStep(lookup, cql, value, nextPage)));
    }
  }
}
