package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.sort.BatchSorter;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.physical.WindowSpec;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.RowLimit;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.ConstantVector;
import io.ringsql.storage.vector.RowBatch;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** SESSION, as two window functions: where a row's session starts, and where it ends. */
public final class SessionWindows {
  private final int timeColumn;
  private final ToLongFunction<Object> millis;
  private final long gap;
  private final ZoneId zone;

  /** Times are measured by {@code millis}, and shown in {@code zone}. */
  public SessionWindows(int timeColumn, ToLongFunction<Object> millis, long gap, ZoneId zone) {
    this.timeColumn = timeColumn;
    this.millis = millis;
    this.gap = gap;
    this.zone = zone;
  }

  /** Sorts rows that all have a time, and adds a start and an end to each. */
  public BatchCursor of(BatchCursor rows, PlanNode.Sessions sessions, Execution execution) {
    WindowSpec spec = new WindowSpec(sessions.keys(), List.of(sessions.time()), List.of());
    WindowGroup window =
        new WindowGroup(
            spec,
            List.of(
                (partition, same) -> new Edge(partition, false),
                (partition, same) -> new Edge(partition, true)),
            List.of(sessions.width(), sessions.width() + 1));
    return window.fill(
        BatchSorter.sort(rows, window.keys(), RowLimit.UNLIMITED, execution)
            .flatMap(SessionWindows::widened),
        execution);
  }

  private static BatchCursor widened(RowBatch batch) {
    ColumnVector empty = new ConstantVector(null, batch.size());
    return BatchCursor.of(batch.beside(RowBatch.of(batch.size(), empty, empty)));
  }

  private final class Edge implements WindowFunction.Results {
    private final Partition partition;
    private final boolean isEnd;
    private long nextSession;
    private @Nullable LocalDateTime edge;

    Edge(Partition partition, boolean isEnd) {
      this.partition = partition;
      this.isEnd = isEnd;
    }

    @Override
    public @Nullable Object current() {
      if (partition.position() == nextSession) {
        long start = timeAt(nextSession++);
        long end = start + gap;
        while (partition.has(nextSession) && timeAt(nextSession) < end) {
          end = timeAt(nextSession++) + gap;
        }
        edge = LocalDateTime.ofInstant(Instant.ofEpochMilli(isEnd ? end : start), zone);
      }
      return edge;
    }

    private long timeAt(long position) {
      return millis.applyAsLong(Objects.requireNonNull(partition.value(position, timeColumn)));
    }
  }
}
