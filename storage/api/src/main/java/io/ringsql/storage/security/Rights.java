package io.ringsql.storage.security;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a server's user may read and write. Whoever may write a table may read it too, and whoever
 * may write all of a keyspace may also create, alter and drop there.
 */
public record Rights(Set<TablePattern> read, Set<TablePattern> write) {
  private static final TablePattern EVERYTHING = new TablePattern(null, null);
  public static final Rights ALL = new Rights(Set.of(), Set.of(EVERYTHING));

  private static final String LIST = "(?:" + TablePattern.FORM + ",?)*+";
  private static final Pattern FORM =
      Pattern.compile("read=(?<read>" + LIST + ")\\s+write=(?<write>" + LIST + ")");

  public Rights {
    read = Set.copyOf(read);
    write = Set.copyOf(write);
  }

  static Optional<Rights> parse(String text) {
    return Optional.of(FORM.matcher(text))
        .filter(Matcher::matches)
        .map(lists -> of(List.of(lists.group("read")), List.of(lists.group("write"))));
  }

  /** Reads the rights from lists in the form of {@link TablePattern#parse}. */
  public static Rights of(List<String> read, List<String> write) {
    return new Rights(patterns(read), patterns(write));
  }

  private static Set<TablePattern> patterns(List<String> lists) {
    return lists.stream().flatMap(list -> TablePattern.parse(list).stream()).collect(toSet());
  }

  /** Returns the text that {@link #parse} reads as this. */
  public String text() {
    return "read=" + textOf(read) + " write=" + textOf(write);
  }

  private static String textOf(Set<TablePattern> patterns) {
    return patterns.stream().map(TablePattern::text).sorted().collect(joining(","));
  }

  public boolean writesAll() {
    return write.contains(EVERYTHING);
  }

  public boolean readsAll() {
    return writesAll() || read.contains(EVERYTHING);
  }

  /** Says whether any right is for this keyspace, or for something in it. */
  public boolean reaches(String keyspace) {
    return readsAll()
        || Stream.concat(read.stream(), write.stream())
            .anyMatch(each -> keyspace.equals(each.keyspace()));
  }

  /** A {@code name} of null asks for all that the keyspace has or will have. */
  public boolean mayRead(String keyspace, @Nullable String name) {
    return covers(write, keyspace, name) || covers(read, keyspace, name);
  }

  public boolean mayRead(Table table) {
    return mayRead(table.keyspace(), table.name());
  }

  /** A sequence that a column owns goes with its table. */
  public boolean mayRead(String keyspace, Sequence sequence) {
    return mayRead(keyspace, sequence.name())
        || (sequence.owner() != null && mayRead(keyspace, sequence.owner().table()));
  }

  /** Says whether the user may read all that a view's or a summary's query names. */
  public boolean mayReadSources(SavedView query) {
    return query.sources().stream().allMatch(each -> mayRead(each.keyspace(), each.name()));
  }

  /**
   * Says whether the user may be told how a table is read, and how large it is. One of CQL's
   * materialized views may be read from its base table, so that counts too.
   */
  public boolean mayInspect(Table table) {
    return mayRead(table)
        && (table.view() == null || mayRead(table.keyspace(), table.view().base()));
  }

  /** Returns what a message to the user may call a table that a plan reads. */
  public String nameOf(Table table) {
    return mayRead(table) ? table.qualifiedName() : "a table behind a view or a summary";
  }

  public boolean mayDefineIn(String keyspace) {
    return covers(write, keyspace, null);
  }

  public boolean mayWrite(String keyspace, String name) {
    return covers(write, keyspace, name);
  }

  public boolean mayWrite(String keyspace, Sequence sequence) {
    return mayWrite(keyspace, sequence.name())
        || (sequence.owner() != null && mayWrite(keyspace, sequence.owner().table()));
  }

  public void checkWrite(String keyspace, String name) {
    if (!mayWrite(keyspace, name)) {
      throw SqlState.NOT_PERMITTED.error("This user has no right to write %s.%s", keyspace, name);
    }
  }

  public void checkWrite(String keyspace, Sequence sequence) {
    if (!mayWrite(keyspace, sequence)) {
      checkWrite(keyspace, sequence.name());
    }
  }

  public void checkDefineIn(String keyspace) {
    if (!mayDefineIn(keyspace)) {
      throw SqlState.NOT_PERMITTED.error(
          "This user has no right to write %s.*, which is needed to create, alter or drop there",
          keyspace);
    }
  }

  public Rights plusRead(String keyspace, String name) {
    Set<TablePattern> more = new HashSet<>(read);
    more.add(new TablePattern(keyspace, name));
    return new Rights(more, write);
  }

  private static boolean covers(
      Set<TablePattern> patterns, String keyspace, @Nullable String name) {
    return patterns.contains(EVERYTHING)
        || patterns.contains(new TablePattern(keyspace, null))
        || patterns.contains(new TablePattern(keyspace, name));
  }
}
