package io.ringsql.storage.local.hash;

import io.ringsql.storage.key.TokenRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The summaries of all spans of one table, at one moment. Immutable. */
public final class SpanMap {
  /** That of a store which keeps no hashes. */
  public static final SpanMap UNKNOWN =
      new SpanMap(TokenSpans.UNCUT, new SpanSummary[] {SpanSummary.UNKNOWN});

  /** Reading so many rows again costs less than filling two spans in turn. */
  private static final int FEW_ROWS = 1000;

  private final TokenSpans spans;
  private final SpanSummary[] summaries;

  public SpanMap(TokenSpans spans, SpanSummary[] summaries) {
    this.spans = spans;
    this.summaries = summaries.clone();
  }

  /** Returns the summary of a range, which is not complete if it cuts through a span with rows. */
  public SpanSummary summary(TokenRange range) {
    int first = spans.indexOf(range.after() + 1);
    int last = spans.indexOf(range.last());
    TokenRange whole = spans.range(first, last);
    if ((whole.after() != range.after() && !summaries[first].isEmpty())
        || (whole.last() != range.last() && !summaries[last].isEmpty())) {
      return SpanSummary.UNKNOWN;
    }
    SpanSummary sum = summaries[first];
    for (int i = first + 1; i <= last; i++) {
      sum = summaries[i].isEmpty() ? sum : sum.plus(summaries[i]);
    }
    return sum;
  }

  /** Returns the summary of ranges that are apart. */
  public SpanSummary summary(List<TokenRange> ranges) {
    return ranges.stream().map(this::summary).reduce(SpanSummary.EMPTY, SpanSummary::plus);
  }

  /** Returns the first spans that are not complete, with any small ones between them. */
  public Optional<TokenRange> firstUnfilled() {
    int first = -1;
    int last = -1;
    for (int i = 0; i < summaries.length; i++) {
      if (!summaries[i].complete()) {
        first = first < 0 ? i : first;
        last = i;
      } else if (first >= 0 && summaries[i].rows() > FEW_ROWS) {
        break;
      }
    }
    return first < 0 ? Optional.empty() : Optional.of(spans.range(first, last));
  }

  /**
   * Returns the first spans that have tokens of some ranges, in order. Empty spans that follow one
   * another count as one.
   *
   * @param ranges in order and apart
   * @param from the least token that matters
   */
  public List<TokenRange> covering(List<TokenRange> ranges, long from, int maxCount) {
    List<TokenRange> found = new ArrayList<>();
    int next = spans.indexOf(from);
    for (TokenRange range : ranges) {
      int last = range.last() < from ? -1 : spans.indexOf(range.last());
      for (next = Math.max(next, spans.indexOf(range.after() + 1)); next <= last; next++) {
        if (found.size() == maxCount) {
          return found;
        }
        int first = next;
        while (next < last && summaries[next].isEmpty() && summaries[next + 1].isEmpty()) {
          next++;
        }
        found.add(spans.range(first, next));
      }
    }
    return found;
  }
}
