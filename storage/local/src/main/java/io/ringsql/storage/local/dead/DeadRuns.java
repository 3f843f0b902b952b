package io.ringsql.storage.local.dead;

import static java.util.Objects.requireNonNullElse;

import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.replica.Scan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The dead runs that a store knows of. Thread-safe.
 *
 * <p>A long run is kept as <em>pieces</em> of a few hundred rows, so a write into it makes the
 * store forget only one piece. Pieces that follow each other are also summed up, on two further
 * levels, so a read passes a million rows in a few dozen steps. Only the pieces are stored.
 */
public final class DeadRuns {
  static final int PIECE_ENTRIES = 512;

  /** A shorter run is not worth remembering, unless it goes on from a known one. */
  private static final int MIN_LONE_ENTRIES = 128;

  private static final int LEVELS = 3;
  private static final int FAN_OUT = 32;
  private static final long MAX_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);
  private static final int OVERHEAD_BYTES = 160;

  /** The rows, and the spans of rows, that one write changes. */
  private record Change(Collection<byte[]> rows, Collection<Span> spans) {
    boolean touches(Span span) {
      return rows.stream().anyMatch(span::contains)
          || spans.stream().anyMatch(other -> !other.intersection(span).isEmpty());
    }
  }

  /** The writes that a search may have missed, since they were under way while it read. */
  final class Watch implements AutoCloseable {
    private final List<Change> changes = new ArrayList<>(unsettled);

    @Override
    public void close() {
      synchronized (DeadRuns.this) {
        watches.remove(this);
      }
    }
  }

  /** Each level's runs by their start. Those of one level never overlap. */
  private final List<NavigableMap<byte[], DeadRun>> levels =
      Stream.<NavigableMap<byte[], DeadRun>>generate(() -> new TreeMap<>(Keys::compare))
          .limit(LEVELS)
          .toList();

  private final NavigableMap<byte[], DeadRun> pieces = levels.get(0);
  private final List<Watch> watches = new ArrayList<>();

  /** The write under way, and failed ones, which may yet appear when the store recovers. */
  private final List<Change> unsettled = new ArrayList<>();

  /** The starts at which the stored pieces may differ from these, and those being written. */
  private final Set<byte[]> unsaved = new TreeSet<>(Keys::compare);

  private final Set<byte[]> saving = new TreeSet<>(Keys::compare);
  private volatile long bytes;

  /** Takes the stored pieces. */
  public DeadRuns(Collection<DeadRun> stored) {
    stored.forEach(this::add);
    unsaved.clear();
  }

  /**
   * Forgets the pieces that a write is about to change. Writes come one at a time, and each that
   * succeeds is followed by {@link #written}.
   *
   * @return by its start, each piece that the same write must store, or null if it must delete it
   */
  public synchronized Map<byte[], @Nullable DeadRun> changing(
      Collection<byte[]> rows, Collection<Span> spans) {
    Change change = new Change(rows, spans);
    unsettled.add(change);
    watches.forEach(watch -> watch.changes.add(change));
    if (!pieces.isEmpty()) {
      for (byte[] key : rows) {
        Map.Entry<byte[], DeadRun> floor = pieces.floorEntry(key);
        if (floor != null && floor.getValue().span().contains(key)) {
          remove(floor.getValue());
        }
      }
      spans.forEach(this::forget);
    }
    saving.addAll(unsaved);
    unsaved.clear();
    Map<byte[], @Nullable DeadRun> writes = new TreeMap<>(Keys::compare);
    saving.forEach(start -> writes.put(start, pieces.get(start)));
    return writes;
  }

  public synchronized void written() {
    unsettled.clear();
    saving.clear();
  }

  public synchronized boolean hasUnsaved() {
    return !unsaved.isEmpty() || !saving.isEmpty();
  }

  public synchronized void forget(Span span) {
    overlapping(pieces, span).forEach(this::remove);
  }

  /** Says whether a known run lies just past a position. It does not block. */
  boolean liesAt(Scan scan, byte[] position) {
    if (bytes == 0) {
      return false;
    }
    synchronized (this) {
      return around(pieces, scan, position) != null;
    }
  }

  /** Does as {@link DeadRows#cut} says. */
  synchronized byte @Nullable [] cut(Scan scan, Span span, double share) {
    NavigableSet<byte[]> starts =
        pieces.subMap(span.start(), false, span.end(), false).navigableKeySet();
    if (starts.isEmpty()) {
      return null;
    } else if (share == 1) {
      return scan.reversed() ? starts.first() : starts.last();
    }
    List<byte[]> ordered = new ArrayList<>(scan.reversed() ? starts.descendingSet() : starts);
    return ordered.get((int) (share * ordered.size()));
  }

  synchronized Watch watch() {
    Watch watch = new Watch();
    watches.add(watch);
    return watch;
  }

  /** Returns the sum of the usable runs that follow each other from a position. It may be empty. */
  synchronized DeadRun follow(Scan scan, byte[] position, Predicate<DeadRun> usable) {
    DeadRun sum = DeadRun.emptyAt(position);
    List<DeadRun> streak = new ArrayList<>();
    int streakLevel = 0;
    for (int level = LEVELS - 1; level >= 0; level--) {
      byte[] reached = scan.exit(sum.span());
      DeadRun run = around(levels.get(level), scan, reached);
      if (run != null && Arrays.equals(scan.entry(run.span()), reached) && usable.test(run)) {
        sum = sum.plus(run);
        if (level != streakLevel) {
          streak.clear();
          streakLevel = level;
        }
        streak.add(run);
        if (streak.size() == FAN_OUT && level + 1 < LEVELS) {
          sumUp(streak, levels.get(level + 1));
          streak.clear();
        }
        level = LEVELS;
      }
    }
    return sum;
  }

  /** Returns the part of a span before the first piece that starts within it, as the scan goes. */
  synchronized Span untilNextPiece(Scan scan, Span span) {
    byte[] entry = scan.entry(span);
    DeadRun within = around(pieces, scan, entry);
    if (within != null) {
      return scan.before(span, scan.exit(within.span()));
    }
    Map.Entry<byte[], DeadRun> next =
        scan.reversed() ? pieces.lowerEntry(entry) : pieces.higherEntry(entry);
    return next == null ? span : scan.before(span, scan.entry(next.getValue().span()));
  }

  /** Remembers a run that was just read, unless a write has changed it or it adds nothing. */
  synchronized void learn(DeadRun run, Watch watch, Predicate<DeadRun> holds) {
    Span span = run.span();
    if (span.isEmpty() || watch.changes.stream().anyMatch(change -> change.touches(span))) {
      return;
    }
    for (DeadRun known : overlapping(pieces, span)) {
      if (holds.test(known)) {
        return;
      }
      remove(known);
    }
    Map.Entry<byte[], DeadRun> lower = pieces.lowerEntry(span.start());
    DeadRun before =
        lower != null && Arrays.equals(lower.getValue().span().end(), span.start())
            ? lower.getValue()
            : null;
    DeadRun after = pieces.get(span.end());
    if (bytes < MAX_BYTES
        && (before != null || after != null || run.entries() >= MIN_LONE_ENTRIES)) {
      add(joined(joined(run, before), after));
    }
  }

  private DeadRun joined(DeadRun run, @Nullable DeadRun neighbour) {
    if (neighbour == null || run.entries() + neighbour.entries() > PIECE_ENTRIES) {
      return run;
    }
    remove(neighbour);
    return run.plus(neighbour);
  }

  private synchronized void add(DeadRun piece) {
    pieces.put(piece.span().start(), piece);
    unsaved.add(piece.span().start());
    bytes = bytes + sizeOf(piece);
  }

  private synchronized void remove(DeadRun piece) {
    levels.forEach(level -> removeOverlapping(level, piece.span()));
    unsaved.add(piece.span().start());
    bytes = bytes - sizeOf(piece);
  }

  private static void sumUp(List<DeadRun> streak, NavigableMap<byte[], DeadRun> above) {
    DeadRun sum = streak.stream().reduce(DeadRun::plus).orElseThrow();
    removeOverlapping(above, sum.span());
    above.put(sum.span().start(), sum);
  }

  /** Returns the run that holds the keys just past a position. */
  private static @Nullable DeadRun around(
      NavigableMap<byte[], DeadRun> level, Scan scan, byte[] position) {
    Map.Entry<byte[], DeadRun> near =
        scan.reversed() ? level.lowerEntry(position) : level.floorEntry(position);
    int beyond = near == null ? -1 : Keys.compare(near.getValue().span().end(), position);
    return near != null && (beyond > 0 || (beyond == 0 && scan.reversed()))
        ? near.getValue()
        : null;
  }

  private static void removeOverlapping(NavigableMap<byte[], DeadRun> level, Span span) {
    overlapping(level, span).forEach(run -> level.remove(run.span().start()));
  }

  private static List<DeadRun> overlapping(NavigableMap<byte[], DeadRun> level, Span span) {
    if (span.isEmpty()) {
      return List.of();
    }
    byte[] from = requireNonNullElse(level.floorKey(span.start()), span.start());
    return level.subMap(from, span.end()).values().stream()
        .filter(run -> !run.span().intersection(span).isEmpty())
        .toList();
  }

  private static long sizeOf(DeadRun piece) {
    return (long) OVERHEAD_BYTES + piece.span().start().length + piece.span().end().length;
  }
}
