package io.ringsql.adapter.session.history;

import io.ringsql.storage.security.Rights;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One user's recent statements. Each verdict has its own limit, so that many ordinary statements
 * cannot push out a rare scan. Any thread may use it.
 */
public final class UserHistory {
  static final int MAX_PER_VERDICT = 250;

  /** A statement, numbered in the order in which its user's statements ended. */
  public record Entry(long id, FinishedStatement statement) {
    /** Leaves out the reads of tables that the user reached only through a view or a summary. */
    public Entry shownTo(Rights rights) {
      return new Entry(id, statement.keepingReads(rights::mayRead));
    }
  }

  private final @Nullable String user;
  private final Map<Verdict, Deque<Entry>> entries = new EnumMap<>(Verdict.class);
  private long lastId;

  UserHistory(@Nullable String user) {
    this.user = user;
  }

  @Nullable String user() {
    return user;
  }

  synchronized void add(FinishedStatement statement) {
    Deque<Entry> kept = entries.computeIfAbsent(statement.verdict(), none -> new ArrayDeque<>());
    if (kept.size() == MAX_PER_VERDICT) {
      kept.removeFirst();
    }
    kept.addLast(new Entry(++lastId, statement));
  }

  public List<Entry> newestFirst() {
    List<Entry> all = new ArrayList<>();
    synchronized (this) {
      entries.values().forEach(all::addAll);
    }
    all.sort(Comparator.comparingLong(Entry::id).reversed());
    return all;
  }
}
