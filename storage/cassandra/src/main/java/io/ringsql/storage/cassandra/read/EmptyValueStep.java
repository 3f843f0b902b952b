package io.ringsql.storage.cassandra.read;

import com.datastax.oss.driver.api.core.cql.Row;
import io.ringsql.storage.cassandra.cql.Cql;
import io.ringsql.storage.cassandra.cql.Restriction;
import io.ringsql.storage.cassandra.cql.Selects;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks in advance for a zero-length clustering value. In a descending read Cassandra returns it
 * after rows that SQL sorts behind it, and a read with a limit may have ended by then. {@link
 * CqlSelection#checkOrder} fails the read for any row that this finds.
 *
 * @param places where to look, one after another
 * @param held what the read goes on with if there is no such value
 */
record EmptyValueStep(PartitionStep partition, List<Restriction> places, Progress held)
    implements ReadStep {
  /** Returns the steps for the places that are known before any row is read. */
  static List<ReadStep> before(PartitionStep first) {
    List<ReadStep> steps = new ArrayList<>(1);
    if (first.request().nullsHigh().isEmpty()) {
      return steps;
    }
    for (Restriction part : first.parts()) {
      List<ByteBuffer> prefix = part.onlyPrefix();
      if (prefix != null && meetsNullLast(first, prefix.size())) {
        Progress nothing = new Progress(List.of(), 0, List.of());
        steps.add(new EmptyValueStep(first, List.of(Restriction.emptyAfter(prefix)), nothing));
      }
    }
    return steps;
  }

  /** Returns the positions of the clustering columns at which {@link #holding} must look. */
  static List<Integer> deeper(PartitionStep page) {
    Restriction part = page.parts().get(0);
    return IntStream.range(
            part.width() + (part.onlyPrefix() == null ? 0 : 1),
            page.request().table().clustering().size())
        .filter(position -> meetsNullLast(page, position))
        .boxed()
        .toList();
  }

  /** Holds a page back while the groups of rows in which it ends are looked at. */
  static Progress holding(PartitionStep page, Progress found) {
    List<Restriction> places = new ArrayList<>();
    for (int position : found.rows().isEmpty() ? List.<Integer>of() : deeper(page)) {
      Row last = found.rows().get(found.rows().size() - 1);
      List<ByteBuffer> prefix =
          page.request().table().clustering().subList(0, position).stream()
              .map(column -> last.getBytesUnsafe(page.selection().positionWith(column)))
              .toList();
      // The row of a partition with only static cells is in no group.
      if (prefix.stream().allMatch(Objects::nonNull)) {
        places.add(Restriction.emptyAfter(prefix));
      }
    }
    return after(page, places, found);
  }

  private static Progress after(PartitionStep page, List<Restriction> places, Progress held) {
    return places.isEmpty()
        ? held
        : new Progress(List.of(), 0, List.of(new EmptyValueStep(page, places, held)));
  }

  private static boolean meetsNullLast(PartitionStep step, int position) {
    List<TableColumn> clustering = step.request().table().clustering();
    return position < clustering.size()
        && step.selection().meetsNullLast(clustering.get(position), step.request());
  }

  @Override
  public Query query() {
    Table table = partition.request().table();
    String terms = partition.selection().terms();
    Cql cql = Selects.partition(table, terms, partition.key(), places.get(0), false);
    return new Query(cql, null, 1, false, OptionalLong.empty());
  }

  @Override
  public Progress advance(List<Row> rows, @Nullable ByteBuffer nextPage) {
    return after(partition, places.subList(1, places.size()), held);
  }
}
