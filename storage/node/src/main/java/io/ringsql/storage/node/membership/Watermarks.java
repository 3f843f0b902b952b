package io.ringsql.storage.node.membership;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.ring.protocol.Watermark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Detects that this node was started on an old copy of its data folder, in which case it would
 * answer reads without writes that it had acknowledged.
 *
 * <p>A folder counts its synced writes, and lists the node's <em>runs</em>, from start to stop,
 * with the count at which each began. A run and a count form a {@link Watermark}. Members exchange
 * watermarks in heartbeats, and keep the highest for each member. If the others know a count that
 * this folder has not reached, or reached in a different run, the node once ran on a later version
 * of the folder. Thread-safe.
 */
public final class Watermarks {
  private static final String NAME = "watermarks";
  private static final int MAX_RUNS = 256;

  private record Run(long id, long startedAfter) {}

  private final UUID self;
  private final LocalData data;
  private final Run current;

  // Guarded by this.
  private final List<Run> runs = new ArrayList<>();
  private final Map<UUID, Watermark> others = new HashMap<>();
  private boolean runIsSaved;
  private boolean compared;

  private volatile boolean oldCopy;

  public Watermarks(UUID self, LocalData data) {
    this.self = self;
    this.data = data;
    data.metadata(NAME).map(Decoder::new).ifPresent(this::restore);
    current = new Run(ThreadLocalRandom.current().nextLong(), data.sequence());
    runs.add(current);
    if (runs.size() > MAX_RUNS) {
      runs.remove(0);
    }
  }

  public boolean isOldCopy() {
    return oldCopy;
  }

  /** Notes other proof that the folder is an old copy. */
  void markOldCopy() {
    oldCopy = true;
  }

  /**
   * Returns the watermarks to send. This node's own is left out until it has been checked against
   * another member's, or it could overwrite the one that proves the folder to be an old copy.
   */
  public synchronized List<Watermark> all() {
    List<Watermark> all = new ArrayList<>(others.values());
    if (runIsSaved && compared && !oldCopy) {
      all.add(new Watermark(self, current.id(), data.sequence()));
    }
    return all;
  }

  /** Takes in what another member knows. */
  synchronized void merge(List<Watermark> theirs) {
    for (Watermark mark : theirs) {
      if (!mark.member().equals(self)) {
        others.merge(
            mark.member(),
            mark,
            (known, told) -> told.sequence() > known.sequence() ? told : known);
      } else if (!hasReached(mark)) {
        oldCopy = true;
      }
    }
    compared = true;
  }

  /** Stores the watermarks of these members, and forgets the rest. Calls follow one another. */
  public void save(List<Member> members) {
    data.putMetadata(NAME, encode(members));
    synchronized (this) {
      runIsSaved = true;
    }
  }

  private boolean hasReached(Watermark mark) {
    for (int i = runs.size() - 1; i >= 0; i--) {
      if (runs.get(i).startedAfter() < mark.sequence()) {
        return runs.get(i).id() == mark.run() && mark.sequence() <= data.sequence();
      }
    }
    return true;
  }

  private synchronized byte[] encode(List<Member> members) {
    others.keySet().retainAll(members.stream().map(Member::id).toList());
    Encoder out = new Encoder().writeBoolean(oldCopy);
    return out.writeList(runs, run -> out.writeLong(run.id()).writeVarLong(run.startedAfter()))
        .writeList(others.values(), mark -> mark.write(out))
        .toArray();
  }

  private void restore(Decoder in) {
    oldCopy = in.readBoolean();
    runs.addAll(in.readList(() -> new Run(in.readLong(), in.readVarLong())));
    in.readList(() -> Watermark.read(in)).forEach(mark -> others.put(mark.member(), mark));
  }
}
