package io.ringsql.storage.write;

import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Locks on rows, for a store that only this process writes. A writer holds one from before it reads
 * or takes a timestamp until its write can be read.
 *
 * <p>A request names all its rows at once, and waits only for earlier requests. So there is no
 * deadlock and none starves, provided that no holder waits for a second lock before it writes.
 */
public final class RowLocks {
  private static final List<LockMode> MODES = List.of(LockMode.values());

  /**
   * For each mode, the requests that are waiting or granted. They are added under this object's
   * monitor, but removed without it, since the thread that commits must not wait for a writer.
   */
  private final List<Set<RowLock>> open =
      Stream.<Set<RowLock>>generate(ConcurrentHashMap::newKeySet).limit(MODES.size()).toList();

  public RowLock request(Table table, LockScope scope, LockMode mode) {
    RowLock lock = new RowLock(table, scope);
    List<RowLock> earlier = enqueue(lock, mode);
    var unused = lock.released().thenRun(() -> remove(lock, mode));
    lock.grantAfter(earlier);
    return lock;
  }

  /** Returns the earlier requests whose modes exclude this one's. */
  private synchronized List<RowLock> enqueue(RowLock lock, LockMode mode) {
    List<RowLock> earlier = new ArrayList<>();
    for (int i = 0; i < MODES.size(); i++) {
      if (mode.excludes(MODES.get(i)) && !open.get(i).isEmpty()) {
        earlier.addAll(open.get(i));
      }
    }
    open.get(MODES.indexOf(mode)).add(lock);
    return earlier;
  }

  private void remove(RowLock lock, LockMode mode) {
    open.get(MODES.indexOf(mode)).remove(lock);
  }
}
