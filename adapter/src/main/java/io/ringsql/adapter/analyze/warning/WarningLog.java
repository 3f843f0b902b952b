package io.ringsql.adapter.analyze.warning;

import io.ringsql.storage.error.SqlState;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** One execution's warnings, each once. A store's threads may add to it while it is read. */
public final class WarningLog {
  /** A store may warn of every page of a long scan, in other words each time. */
  private static final int MAX_FROM_STORE = 20;

  private final CopyOnWriteArrayList<Warning> warnings = new CopyOnWriteArrayList<>();

  /** Adds a warning, and says whether it is new. */
  public boolean add(Warning warning) {
    return warnings.addIfAbsent(warning);
  }

  public void addFromStore(String message) {
    if (warnings.size() < MAX_FROM_STORE) {
      add(new Warning(SqlState.STORE_WARNING, message));
    }
  }

  /** Returns a view, which grows at its end. */
  public List<Warning> all() {
    return Collections.unmodifiableList(warnings);
  }
}
