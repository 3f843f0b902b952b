package io.ringsql.storage.local.format;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The newest deletion of each key, as pieces that never overlap. Pieces that touch have different
 * timestamps, so the same deletions give the same pieces in whatever order they are added.
 */
public final class Deletions {
  private final NavigableMap<byte[], Deletion> byStart = new TreeMap<>(Keys::compare);

  /** Returns the pieces in key order. */
  public Collection<Deletion> pieces() {
    return Collections.unmodifiableCollection(byStart.values());
  }

  /** Returns the pieces' keys, in a list of their own. */
  public List<Span> spans() {
    return isEmpty() ? List.of() : byStart.values().stream().map(Deletion::span).toList();
  }

  public boolean isEmpty() {
    return byStart.isEmpty();
  }

  /** Says whether exactly this piece is here. */
  public boolean has(Deletion piece) {
    return piece.equals(byStart.get(piece.span().start()));
  }

  public boolean hasPieceAt(byte[] start) {
    return byStart.containsKey(start);
  }

  /** Says whether a single piece deletes all that {@code deletion} does. */
  public boolean covers(Deletion deletion) {
    Map.Entry<byte[], Deletion> floor = byStart.floorEntry(deletion.span().start());
    return floor != null
        && floor.getValue().span().covers(deletion.span())
        && floor.getValue().timestamp() >= deletion.timestamp();
  }

  /** Returns the timestamp that covers a key, or {@link StoredRow#NOT_DELETED}. */
  public long timestampAt(byte[] key) {
    Deletion piece = pieceOver(key);
    return piece == null ? StoredRow.NOT_DELETED : piece.timestamp();
  }

  public @Nullable Deletion pieceOver(byte[] key) {
    Map.Entry<byte[], Deletion> floor = byStart.floorEntry(key);
    return floor != null && floor.getValue().span().contains(key) ? floor.getValue() : null;
  }

  /** Takes a deletion out wherever a piece has just its timestamp, and returns those parts. */
  public List<Deletion> remove(Deletion deletion) {
    Span span = deletion.span();
    List<Deletion> removed = new ArrayList<>();
    for (Deletion old : removeFromFloor(span)) {
      Span shared = old.span().intersection(span);
      if (old.timestamp() == deletion.timestamp() && !shared.isEmpty()) {
        append(old.over(old.span().until(shared.start())));
        removed.add(old.over(shared));
        append(old.over(old.span().from(shared.end())));
      } else {
        append(old);
      }
    }
    return removed;
  }

  /** Adds a deletion. One of no keys changes nothing. */
  public void add(Deletion added) {
    Span span = added.span();
    if (span.isEmpty()) {
      return;
    }
    Span rest = span;
    for (Deletion old : removeFromFloor(span)) {
      if (old.timestamp() > added.timestamp()) {
        append(added.over(rest.until(old.span().start())));
        append(old);
        rest = rest.from(old.span().end());
      } else {
        append(old.over(old.span().until(span.start())));
        Span beyond = old.span().from(span.end());
        if (!beyond.isEmpty()) {
          append(added.over(rest));
          append(old.over(beyond));
          return;
        }
      }
    }
    append(added.over(rest));
  }

  /**
   * Takes out the last piece that starts before a span, and those that start in it or at its end.
   */
  private List<Deletion> removeFromFloor(Span span) {
    byte[] before = byStart.lowerKey(span.start());
    Map<byte[], Deletion> near =
        byStart.subMap(before == null ? span.start() : before, true, span.end(), true);
    List<Deletion> removed = new ArrayList<>(near.values());
    near.clear();
    return removed;
  }

  /** Puts in a piece that overlaps none, joined to the one before it if they are alike. */
  private void append(Deletion piece) {
    Span span = piece.span();
    if (span.isEmpty()) {
      return;
    }
    Map.Entry<byte[], Deletion> before = byStart.lowerEntry(span.start());
    if (before != null
        && before.getValue().timestamp() == piece.timestamp()
        && Arrays.equals(before.getValue().span().end(), span.start())) {
      span = new Span(before.getKey(), span.end());
    }
    byStart.put(span.start(), piece.over(span));
  }
}
