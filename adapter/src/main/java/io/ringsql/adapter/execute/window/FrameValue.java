package io.ringsql.adapter.execute.window;

import com.google.common.collect.Lists;
import io.ringsql.adapter.plan.physical.WindowSpec;
import io.ringsql.adapter.plan.physical.WindowSpec.Kind;
import io.ringsql.adapter.plan.read.Execution;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * FIRST_VALUE, LAST_VALUE or NTH_VALUE.
 *
 * @param fixedPlace whether all rows ask for the same place in their frame
 */
record FrameValue(WindowSpec.WindowCall call, WindowFrame frame, boolean fixedPlace)
    implements WindowFunction {
  @Override
  public Results over(Partition partition, Execution execution) {
    CandidateValues candidates =
        new CandidateValues(partition, call.arguments().get(0), call.ignoreNulls());
    WindowFrame.Moving moving = frame.over(partition, execution.zone());
    return new Results() {
      @Override
      public @Nullable Object current() {
        List<PositionRange> spans = moving.spans();
        if (call.kind() != Kind.NTH_VALUE) {
          return call.kind() == Kind.FIRST_VALUE
              ? nth(candidates, spans, 1)
              : last(candidates, spans);
        }
        Object n = partition.value(call.arguments().get(1));
        return n == null ? null : nth(candidates, spans, Counts.positive(n, call.kind()));
      }

      @Override
      public long firstNeeded() {
        // In a frame that only grows, the value is either the last one found, or in the new rows.
        return moving.firstNeeded(frame.onlyGrows() && fixedPlace);
      }
    };
  }

  private static @Nullable Object nth(
      CandidateValues candidates, List<PositionRange> spans, long n) {
    long toSkip = n - 1;
    for (PositionRange span : spans) {
      long first = candidates.countBefore(span.start());
      long count = candidates.countBefore(span.end()) - first;
      if (toSkip < count) {
        return candidates.get(first + toSkip, null);
      }
      toSkip -= count;
    }
    return null;
  }

  private static @Nullable Object last(CandidateValues candidates, List<PositionRange> spans) {
    for (PositionRange span : Lists.reverse(spans)) {
      long end = candidates.countBefore(span.end());
      if (end > candidates.countBefore(span.start())) {
        return candidates.get(end - 1, null);
      }
    }
    return null;
  }
}
