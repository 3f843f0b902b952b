package io.ringsql.server.copy;

import static java.util.stream.Collectors.toMap;

import io.ringsql.server.cells.CellReader;
import io.ringsql.server.cells.CellWriter;
import io.ringsql.server.cells.Markers;
import io.ringsql.server.cells.Progress;
import io.ringsql.server.cells.Puts;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a table to its like in the target. */
record Transfer(Endpoint from, Table source, Endpoint to, Table target, Retries retries) {
  /** Returns the number of rows whose lifetime had to be guessed. */
  long write(TokenRange range, Progress progress) {
    Map<Column, Column> columns =
        source.columns().stream()
            .collect(toMap(column -> column, column -> target.column(column.name())));
    CellWriter writer = new CellWriter(batch -> retries.run(() -> send(batch)));
    AtomicLong guessed = new AtomicLong();
    try (CellReader rows = from.read(source, range)) {
      rows.forEach(
          row -> {
            List<Change> puts = new ArrayList<>();
            for (Change.Put put : Puts.of(row)) {
              puts.add(
                  Puts.withCells(
                      put, put.columns().stream().map(columns::get).toList(), put.values()));
              guessed.addAndGet(!from.store().showsMarkers() && Markers.isGuess(put) ? 1 : 0);
            }
            writer.write(new Mutation(target, row.key(), puts));
            progress.add(1);
          });
    }
    writer.flush();
    return guessed.get();
  }

  /** Says whether the target would double the elements of a list that was written twice. */
  boolean doublesLists() {
    return to.isCassandra() && target.columns().stream().anyMatch(Transfer::isOpenList);
  }

  private void send(List<Mutation> batch) {
    CellWriter.send(to.store(), doublesLists() ? withoutWrittenLists(batch) : batch, to.options());
  }

  private List<Mutation> withoutWrittenLists(List<Mutation> batch) {
    HeldRows held = new HeldRows(to, target, batch);
    return batch.stream()
        .map(
            mutation ->
                new Mutation(
                    target,
                    mutation.key(),
                    Puts.of(mutation).stream()
                        .<Change>map(put -> withoutWrittenLists(mutation.key(), put, held))
                        .toList()))
        .toList();
  }

  private static Change.Put withoutWrittenLists(PartitionKey key, Change.Put put, HeldRows held) {
    List<Column> columns = new ArrayList<>();
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < put.columns().size(); i++) {
      Column column = put.columns().get(i);
      boolean written =
          isOpenList(column)
              && held.cell(key, put.clustering(), column.name())
                  .filter(cell -> cell.timestamp() >= put.timestamp())
                  .isPresent();
      if (!written) {
        columns.add(column);
        values.add(put.values().get(i));
      }
    }
    return Puts.withCells(put, columns, values);
  }

  private static boolean isOpenList(Column column) {
    return column.type() instanceof SequenceType.ListOf list && !list.frozen();
  }
}
