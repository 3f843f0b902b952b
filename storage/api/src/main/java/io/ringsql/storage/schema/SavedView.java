package io.ringsql.storage.schema;

import io.ringsql.storage.type.Identifiers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A query under a name: a view that is not materialized, or the definition of a {@link Summary}.
 *
 * @param query its text, in which each table has its keyspace
 * @param columns the result, as the metadata shows it
 * @param sources the stored tables and the views that the query names
 */
public record SavedView(
    String keyspace,
    String name,
    String query,
    List<SchemaChange.NewColumn> columns,
    List<SavedView.Source> sources) {
  /** A table or view, and those of its columns that the query uses, in the order that it saw. */
  public record Source(String keyspace, String name, List<String> columns) {
    public Source {
      columns = List.copyOf(columns);
    }

    public boolean is(String otherKeyspace, String otherName) {
      return keyspace.equals(otherKeyspace) && name.equals(otherName);
    }
  }

  public SavedView {
    columns = List.copyOf(columns);
    sources = List.copyOf(sources);
  }

  public String qualifiedName() {
    return keyspace + "." + name;
  }

  /** Returns the text of a query that reads all of this view. */
  public String selectAll() {
    return "SELECT * FROM " + Identifiers.quote(keyspace) + "." + Identifiers.quote(name);
  }

  /** Describes the view for listings. The table has no key, and no store knows it. */
  public Table asTable() {
    List<TableColumn> shown = new ArrayList<>();
    for (SchemaChange.NewColumn column : columns) {
      shown.add(
          new TableColumn(
              shown.size(),
              column.name(),
              column.type(),
              TableColumn.Role.REGULAR,
              false,
              column.rules()));
    }
    return new Table(
        0,
        keyspace,
        name,
        shown,
        List.of(),
        List.of(),
        shown.size(),
        0,
        Table.Kind.VIEW,
        false,
        TableOptions.NONE,
        null);
  }

  /** Orders views so that each comes after those of them that it uses. */
  public static List<SavedView> sourcesFirst(Collection<SavedView> views) {
    List<SavedView> ordered = new ArrayList<>();
    Set<SavedView> seen = new HashSet<>();
    views.forEach(view -> view.addAfterSources(views, seen, ordered));
    return ordered;
  }

  /** Adds this view, and before it those of {@code known} that it uses, however indirectly. */
  void addAfterSources(Collection<SavedView> known, Set<SavedView> seen, List<SavedView> ordered) {
    if (seen.add(this)) {
      known.stream().filter(this::uses).forEach(used -> used.addAfterSources(known, seen, ordered));
      ordered.add(this);
    }
  }

  boolean uses(SavedView other) {
    return sources.stream().anyMatch(source -> source.is(other.keyspace, other.name));
  }
}
