package io.ringsql.storage.cassandra.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import io.ringsql.storage.cassandra.cql.CatalogTable;
import io.ringsql.storage.cassandra.cql.TableNames;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a keyspace's {@link CatalogTable} held at some moment after the keyspace was as {@code
 * source} describes it. Entries are written before the CQL that they belong to, so these have the
 * rules of every table and column in that description.
 *
 * @param dropTimes the write timestamp of the last drop of a column, by its table's id and its name
 * @param failure why these may be older than that, if a quorum did not give them
 */
record CatalogEntries(
    KeyspaceMetadata source,
    Map<CatalogTable.Key, Entry> entries,
    Map<List<Object>, Long> dropTimes,
    @Nullable RingSqlException failure) {
  record Entry(String value, long written) {}

  static CatalogEntries none(KeyspaceMetadata source) {
    return new CatalogEntries(source, Map.of(), Map.of(), null);
  }

  /** Returns a table with its rules and sequences, unless it has no entry that can be read. */
  Optional<TableRules> rulesOf(UUID id, Table plain) {
    return Optional.ofNullable(entries.get(CatalogTable.Key.rulesOf(id)))
        .flatMap(
            entry ->
                TableRules.decode(
                    entry.value(),
                    plain,
                    column -> column.isKey() || isAbout(entry, id, column.name())));
  }

  boolean isScannable(UUID id) {
    return entries.containsKey(CatalogTable.Key.scannable(id));
  }

  boolean hasRulesOf(UUID id) {
    return entries.containsKey(CatalogTable.Key.rulesOf(id));
  }

  Map<String, String> commentsOf(UUID id, Collection<TableColumn> columns) {
    Map<String, String> comments = new HashMap<>();
    for (TableColumn column : columns) {
      Entry entry = entries.get(CatalogTable.Key.commentOf(id, column.name()));
      if (entry != null && isAbout(entry, id, column.name())) {
        comments.put(column.name(), entry.value());
      }
    }
    return comments;
  }

  /** Returns the sequences that no column owns. */
  List<Sequence> sequences() {
    return entries.entrySet().stream()
        .filter(each -> each.getKey().kind().equals(CatalogTable.SEQUENCE))
        .flatMap(each -> TableRules.decodeSequence(each.getValue().value()).stream())
        .toList();
  }

  List<SavedView> savedViews() {
    return entries.entrySet().stream()
        .filter(each -> each.getKey().kind().equals(CatalogTable.SAVED_VIEW))
        .flatMap(each -> TableRules.decodeView(each.getValue().value()).stream())
        .toList();
  }

  List<Summary> summaries() {
    return summaryEntries().flatMap(Optional::stream).toList();
  }

  /**
   * Returns the names of the tables that hold a generation which no summary has. An entry names a
   * generation before its table is made, so none of these can be one that is still to be filled.
   */
  List<String> unusedGenerations() {
    if (failure != null || summaryEntries().anyMatch(Optional::isEmpty)) {
      return List.of();
    }
    Set<String> used =
        summaries().stream()
            .flatMap(Summary::storedTables)
            .map(TableNames::of)
            .collect(Collectors.toSet());
    return source.getTables().keySet().stream()
        .map(CqlIdentifier::asInternal)
        .filter(name -> TableNames.isOfGeneration(name) && !used.contains(name))
        .toList();
  }

  private Stream<Optional<Summary>> summaryEntries() {
    return entries.entrySet().stream()
        .filter(each -> each.getKey().kind().equals(CatalogTable.SUMMARY))
        .map(each -> TableRules.decodeSummary(each.getValue().value()));
  }

  /** Returns a table's {@link Table#id}. Cassandra's own id outlasts a TRUNCATE. */
  long numberOf(UUID id) {
    Entry truncation = entries.get(CatalogTable.Key.truncationOf(id));
    long number = id.getMostSignificantBits() ^ id.getLeastSignificantBits();
    return truncation == null
        ? number
        : number
            ^ UUID.nameUUIDFromBytes(truncation.value().getBytes(UTF_8)).getLeastSignificantBits();
  }

  /** An entry that is older than a drop of a column was about an earlier column of that name. */
  private boolean isAbout(Entry entry, UUID table, String column) {
    return entry.written() > dropTimes.getOrDefault(List.of(table, column), 0L);
  }
}
