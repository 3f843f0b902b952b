package io.ringsql.adapter.session.settings;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.security.Rights;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tables that queries may scan whatever the policy. */
public record ScanTables(Set<Entry> entries) {
  public static final ScanTables NONE = new ScanTables(Set.of());

  private static final String NAME = "\"(?:[^\"]|\"\")++\"|[^\\s\".,*]++";
  private static final Pattern ENTRY =
      Pattern.compile("\\s*(" + NAME + ")\\.(\\*|" + NAME + ")\\s*(?:,|\\z)");

  /** One table, or all of a keyspace's if {@code table} is null. */
  public record Entry(String keyspace, @Nullable String table) {
    private String text() {
      return Names.quoteIfNeeded(keyspace)
          + "."
          + (table == null ? "*" : Names.quoteIfNeeded(table));
    }
  }

  public ScanTables {
    entries = Set.copyOf(entries);
  }

  public boolean allows(String keyspace, String table) {
    return entries.contains(new Entry(keyspace, table))
        || entries.contains(new Entry(keyspace, null));
  }

  boolean includes(ScanTables other) {
    return other.entries.stream()
        .allMatch(
            entry -> entries.contains(entry) || entries.contains(new Entry(entry.keyspace, null)));
  }

  /** Leaves out the names that a user may not know. */
  ScanTables visibleTo(Rights rights) {
    return new ScanTables(
        entries.stream()
            .filter(
                each ->
                    each.table == null
                        ? rights.reaches(each.keyspace)
                        : rights.mayRead(each.keyspace, each.table))
            .collect(Collectors.toSet()));
  }

  /** Refuses a client's list if it has such a name, since its effect would show what exists. */
  public static void checkVisible(String list, Rights rights) {
    ScanTables asked = parse(list);
    if (!asked.visibleTo(rights).equals(asked)) {
      throw SqlState.NOT_PERMITTED.error("scanTables can list only what this user may read");
    }
  }

  String text() {
    return entries.stream().map(Entry::text).sorted().collect(Collectors.joining(","));
  }

  /** Reads a list such as {@code air.airports,dim.*}. Names fold to lower case unless quoted. */
  static ScanTables parse(String list) {
    Set<Entry> entries = new HashSet<>();
    Matcher entry = ENTRY.matcher(list);
    for (int start = 0; start < list.length(); start = entry.end()) {
      if (!entry.region(start, list.length()).lookingAt()) {
        throw Property.SCAN_TABLES.badValue(list, "a list of keyspace.table or keyspace.*");
      }
      String table = entry.group(2).equals("*") ? null : Names.fold(entry.group(2));
      entries.add(new Entry(Names.fold(entry.group(1)), table));
    }
    return new ScanTables(entries);
  }
}
