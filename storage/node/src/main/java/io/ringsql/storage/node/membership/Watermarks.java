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
 * How far each member's folder has got, as far as this node has heard. It finds out that the node's
 * own folder is an old copy, which would answer for writes that it has forgotten.
 *
 * <p>A folder counts its synced writes, and lists the node's runs with the count at which each
 * began. Members tell each other their current run and count, and keep the highest. If the others
 * know of a count that this folder has not reached, or reached in another run, then the node once
 * ran on a later version of the folder. Thread-safe.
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
   * Its own is left out until it has been compared, or it could replace the one that refutes it.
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
