package io.ringsql.adapter.window;

import com.google.common.collect.Lists;
import io.ringsql.adapter.runtime.Execution;
import java.util.List;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** FIRST_VALUE, LAST_VALUE or NTH_VALUE. */
record FrameValue(SqlKind kind, List<Integer> arguments, boolean ignoreNulls, Frame frame)
    implements WindowFunction {
  @Override
  public Results over(Partition partition, Execution execution) {
    Candidates candidates = new Candidates(partition, arguments.get(0), ignoreNulls);
    return position -> {
      List<Span> spans = frame.spans(partition, position);
      if (kind != SqlKind.NTH_VALUE) {
        return kind == SqlKind.FIRST_VALUE ? nth(candidates, spans, 1) : last(candidates, spans);
      }
      Object n = partition.row(position)[arguments.get(1)];
      return n == null ? null : nth(candidates, spans, Counts.positive(n, kind));
    };
  }

  private static @Nullable Object nth(Candidates candidates, List<Span> spans, long n) {
    long toSkip = n - 1;
    for (Span span : spans) {
      int first = candidates.countBefore(span.start());
      int count = candidates.countBefore(span.end()) - first;
      if (toSkip < count) {
        return candidates.get(first + toSkip);
      }
      toSkip -= count;
    }
    return null;
  }

  private static @Nullable Object last(Candidates candidates, List<Span> spans) {
    for (Span span : Lists.reverse(spans)) {
      int end = candidates.countBefore(span.end());
      if (end > candidates.countBefore(span.start())) {
        return candidates.get(end - 1L);
      }
    }
    return null;
  }
}
