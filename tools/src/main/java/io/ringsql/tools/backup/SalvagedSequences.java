package io.ringsql.tools.backup;

import io.ringsql.adapter.analyze.ddl.ColumnSequences;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.SequencePosition;
import io.ringsql.storage.Store;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.QualifiedSequence;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.tools.cells.SavedPosition;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Repairs the sequences of a salvaged store, whose positions may be lost or older than its rows.
 */
public record SalvagedSequences(Store store, RequestOptions options) {
  /** Moves each past the numbers in the columns that use it, and returns a line about each. */
  public List<String> advance() {
    Schema schema = store.schema();
    Map<TableName, LongSummaryStatistics> found = new HashMap<>();
    for (Table table : schema.tables().toList()) {
      for (TableColumn column : table.columns()) {
        Set<TableName> sequences = new HashSet<>(ColumnSequences.of(table.keyspace(), column));
        schema
            .keyspace(table.keyspace())
            .sequenceOf(table, column)
            .ifPresent(owned -> sequences.add(new TableName(table.keyspace(), owned.name())));
        if (!sequences.isEmpty() && Sequence.TYPES.contains(column.type())) {
          LongSummaryStatistics numbers = numbersIn(table, column);
          sequences.forEach(
              name ->
                  found
                      .computeIfAbsent(name, none -> new LongSummaryStatistics())
                      .combine(numbers));
        }
      }
    }
    return schema.sequences().map(each -> advance(each, found)).toList();
  }

  private String advance(QualifiedSequence of, Map<TableName, LongSummaryStatistics> found) {
    Sequence sequence = of.sequence();
    TableName name = new TableName(of.keyspace(), sequence.name());
    LongSummaryStatistics numbers = found.get(name);
    if (numbers != null && numbers.getCount() > 0) {
      long last =
          sequence.increment() > 0
              ? Math.min(numbers.getMax(), sequence.max())
              : Math.max(numbers.getMin(), sequence.min());
      SavedPosition past = new SavedPosition(of.keyspace(), sequence.name(), last, true);
      if (past.isPast(SequencePosition.startOf(sequence), sequence)
          && past.advance(store, options.timeout())) {
        return "Moved sequence "
            + name.text()
            + " past "
            + last
            + ", which its rows have. Lost rows may have had later numbers";
      }
    }
    return "Sequence "
        + name.text()
        + " may have gone back. If its numbers are also used elsewhere, move it with SETVAL";
  }

  private LongSummaryStatistics numbersIn(Table table, TableColumn column) {
    LongSummaryStatistics numbers = new LongSummaryStatistics();
    ReadRequest request =
        ReadRequest.of(table, Source.everything()).withSelectors(List.of(Selector.value(column)));
    try (Pages pages = store.read(request, options)) {
      for (Page page = pages.next(); page != null; page = pages.next()) {
        for (@Nullable Object[] row : page.rows()) {
          if (row[0] instanceof Number number) {
            numbers.accept(number.longValue());
          }
        }
      }
    }
    return numbers;
  }
}
