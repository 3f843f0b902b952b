package io.ringsql.storage.node.replication;

import io.ringsql.storage.local.hash.SpanMap;
import java.util.BitSet;
import java.util.List;

/**
 * The spans of one page whose hashes have been compared, and which of them this node may read
 * alone: those that enough replicas held as it does, for as long as it has no write to them.
 */
final class AgreedSpans {
  /** The most spans to compare in one request. */
  static final int MAX_COUNT = 512;

  /**
   * Spans that follow one another, and are read in the same way.
   *
   * @param last the last token of the last of them
   * @param endsScan whether the scan has no later token
   * @param rows about how many this node has in them
   */
  record Run(boolean agreed, long last, boolean endsScan, long rows) {}

  private final long from;
  private final List<SpanComparison> spans;
  private final BitSet agreed = new BitSet();

  /** Takes the comparison of the scan's spans from a token on, up to {@link #MAX_COUNT}. */
  AgreedSpans(long from, List<SpanComparison> spans) {
    this.from = from;
    this.spans = spans;
    for (int i = 0; i < spans.size(); i++) {
      agreed.set(i, spans.get(i).agreed());
    }
  }

  boolean cover(long token) {
    return token >= from && (reachEnd() || token <= spans.get(spans.size() - 1).range().last());
  }

  /** Returns the run in which a scan goes on from a token that is covered. */
  Run runAt(long token) {
    int first = indexAt(token);
    if (first == spans.size()) {
      return new Run(true, Long.MAX_VALUE, true, 0);
    }
    long rows = 0;
    int end = first;
    for (; end < spans.size() && agreed.get(end) == agreed.get(first); end++) {
      rows += spans.get(end).own().rows();
    }
    return new Run(
        agreed.get(first),
        spans.get(end - 1).range().last(),
        end == spans.size() && reachEnd(),
        rows);
  }

  /**
   * Gives up the spans between two tokens that this node no longer holds as they were compared, and
   * says whether there were any.
   */
  boolean dropChanged(SpanMap now, long first, long last) {
    boolean changed = false;
    for (int i = indexAt(first); i < spans.size() && spans.get(i).range().after() < last; i++) {
      SpanComparison span = spans.get(i);
      if (agreed.get(i) && !now.summary(span.range()).matches(span.own())) {
        agreed.clear(i);
        changed = true;
      }
    }
    return changed;
  }

  private boolean reachEnd() {
    return spans.size() < MAX_COUNT;
  }

  private int indexAt(long token) {
    int index = 0;
    while (index < spans.size() && spans.get(index).range().last() < token) {
      index++;
    }
    return index;
  }
}
