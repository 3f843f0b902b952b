package io.ringsql.storage.cassandra.read;

import com.datastax.oss.driver.api.core.cql.Row;
import io.ringsql.storage.cassandra.cql.Cql;
import io.ringsql.storage.cassandra.cql.Restriction;
import io.ringsql.storage.cassandra.cql.Selects;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.ReadRequest;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A page of one partition.
 *
 * @param parts what is left to read, in the order to read it in
 * @param wanted how many more rows the partition may give
 */
record PartitionStep(
    ReadRequest request,
    CqlSelection selection,
    List<ByteBuffer> key,
    List<Restriction> parts,
    @Nullable ByteBuffer pagingState,
    long wanted)
    implements ReadStep {

  /** Returns the steps that start on a partition, or none if it can have no such rows. */
  static List<ReadStep> first(
      ReadRequest request, CqlSelection selection, List<ByteBuffer> key, List<Slice> slices) {
    List<Restriction> parts = new ArrayList<>(Restriction.covering(request.table(), slices));
    if (request.reversed()) {
      Collections.reverse(parts);
    }
    if (parts.isEmpty()) {
      return List.of();
    }
    PartitionStep first =
        new PartitionStep(request, selection, key, parts, null, request.partitionLimit());
    List<ReadStep> steps = EmptyValueStep.before(first);
    steps.add(first);
    return steps;
  }

  @Override
  public Query query() {
    Cql cql =
        namesOneRow() && !request.reversed()
            ? selection.oneRow(key, parts.get(0))
            : Selects.partition(
                request.table(), selection.terms(), key, parts.get(0), request.reversed());
    return new Query(cql, pagingState, wanted, true, OptionalLong.empty());
  }

  @Override
  public boolean namesOneRow() {
    return parts.get(0).namesOneRow(request.table());
  }

  @Override
  public Progress advance(List<Row> rows, @Nullable ByteBuffer nextPage) {
    List<Restriction> rest = nextPage == null ? parts.subList(1, parts.size()) : parts;
    long left = wanted - rows.size();
    Progress found =
        new Progress(
            rows,
            rows.size(),
            rest.isEmpty() || left == 0
                ? List.of()
                : List.of(new PartitionStep(request, selection, key, rest, nextPage, left)));
    return nextPage == null ? found : EmptyValueStep.holding(this, found);
  }
}
