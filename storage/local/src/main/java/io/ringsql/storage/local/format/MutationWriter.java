package io.ringsql.storage.local.format;

import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Turns the changes of one checked mutation into their stored form. A counter's value is stored as
 * given.
 */
public final class MutationWriter {
  private static final byte[] EMPTY = {};
  private static final Comparator<Field> BY_SLOT =
      (left, right) -> Integer.compare(left.column.id(), right.column.id());

  private final Table table;
  private final byte[] partition;
  private final Instant now;
  private final List<StoredRow> rows;

  private record Field(TableColumn column, @Nullable Object value) {}

  private MutationWriter(Mutation mutation, Instant now, List<StoredRow> rows) {
    this.table = mutation.table();
    this.partition = Keys.partition(table.id(), mutation.key());
    this.now = now;
    this.rows = rows;
  }

  /**
   * Adds a mutation's changes to {@code rows} and {@code deletions}. TTLs start at {@code now}.
   *
   * @param stored gives the row of an edit that {@linkplain Change#readsFirst reads first}
   */
  public static void write(
      Mutation mutation,
      Instant now,
      Function<Change.Elements, RowReader> stored,
      List<StoredRow> rows,
      List<Deletion> deletions) {
    MutationWriter writer = new MutationWriter(mutation, now, rows);
    for (Change change : mutation.changes()) {
      if (change instanceof Change.Put put) {
        writer.put(put);
      } else if (change instanceof Change.Elements edit && edit.clears()) {
        writer.clear(edit.column(), edit);
      } else if (change instanceof Change.Elements edit) {
        writer.edit(edit, stored);
      } else {
        writer.delete((Change.Delete) change, deletions);
      }
    }
  }

  private void delete(Change.Delete delete, List<Deletion> deletions) {
    Slice slice = delete.slice();
    Span span = Keys.slice(table, partition, slice);
    if (slice.isSingleRow(table)) {
      rows.add(StoredRow.tombstone(span.start(), delete.timestamp()));
    } else if (!span.isEmpty()) {
      deletions.add(new Deletion(span, delete.timestamp()));
    }
    if (slice.equals(Slice.ALL) && table.hasStatics()) {
      rows.add(StoredRow.tombstone(Keys.statics(partition), delete.timestamp()));
    }
  }

  private void put(Change.Put put) {
    List<Field> own = new ArrayList<>(put.columns().size() + 1);
    List<Field> statics = new ArrayList<>(0);
    for (int i = 0; i < put.columns().size(); i++) {
      TableColumn column = put.columns().get(i);
      Object value = put.values().get(i);
      if (column.type().isMultiCell() && (value == null || hasOnlyNullFields(value))) {
        // As on Cassandra, so that it spares the elements of its own timestamp.
        clear(column, put.withTimestamp(put.timestamp() - 1));
      } else {
        (column.isStatic() ? statics : own).add(new Field(column, value));
      }
    }
    if (!statics.isEmpty()) {
      rows.add(row(Keys.statics(partition), statics, false, put));
    }
    if (put.clustering().size() == table.clustering().size()
        && (put.marksRow() || !own.isEmpty())) {
      addKeyFields(put, own);
      rows.add(row(Keys.row(table, partition, put.clustering()), own, put.marksRow(), put));
    }
  }

  private void clear(TableColumn column, Change.OfRow change) {
    if (change.timestamp() != StoredRow.NOT_DELETED) {
      rows.add(row(keyOf(column, change), Arrays.asList(new Field(column, null)), false, change));
    }
  }

  private byte[] keyOf(TableColumn column, Change.OfRow change) {
    return column.isStatic()
        ? Keys.statics(partition)
        : Keys.row(table, partition, change.clustering());
  }

  private void edit(Change.Elements change, Function<Change.Elements, RowReader> stored) {
    TableColumn column = change.column();
    SortedMap<Bytes, byte @Nullable []> elements =
        ElementMap.cellsOf(column, change.edit(), () -> stored.apply(change).elements(column));
    if (elements.isEmpty()) {
      return;
    }
    // With no tie-break, of two values of one element at one timestamp the higher wins, as on
    // Cassandra.
    Stamp stamp = new Stamp(change.timestamp(), 0, expiresAt(change));
    List<Cell> cells = new ArrayList<>();
    elements.forEach(
        (path, value) ->
            cells.add(
                new Cell(
                    Cell.slot(column), path, stamp, value == null ? null : Bytes.copyOf(value))));
    List<Field> key = new ArrayList<>();
    if (!column.isStatic()) {
      addKeyFields(change, key);
    }
    StoredRow keyed = row(keyOf(column, change), key, false, change);
    cells.addAll(keyed.cells());
    rows.add(keyed.encode(StoredRow.NOT_DELETED, cells));
  }

  private void addKeyFields(Change.OfRow change, List<Field> fields) {
    for (int i = 0; i < change.clustering().size(); i++) {
      if (ClusteringCodec.isKeptInCell(table.clustering().get(i))) {
        fields.add(new Field(table.clustering().get(i), change.clustering().get(i)));
      }
    }
  }

  private StoredRow row(byte[] key, List<Field> fields, boolean marked, Change.OfRow change) {
    byte[] cells = encodeCells(fields, marked);
    CRC32C hash = new CRC32C();
    hash.update(cells);
    Encoder out =
        StoredRow.writeHeader(new Encoder(cells.length + 24), StoredRow.NOT_DELETED, false);
    new Stamp(change.timestamp(), (int) hash.getValue(), expiresAt(change))
        .write(out)
        .writeRaw(cells);
    return new StoredRow(key, out.toArray());
  }

  private long expiresAt(Change.OfRow change) {
    if (change.expiresAt() != 0) {
      return change.expiresAt();
    }
    return change.ttl() == 0 ? Stamp.NEVER : now.toEpochMilli() + change.ttl() * 1000L;
  }

  /** Returns the number of cells, then the cells in the order of their slots. */
  private static byte[] encodeCells(List<Field> fields, boolean marked) {
    fields.sort(BY_SLOT);
    Encoder out =
        new Encoder(32 + 16 * fields.size()).writeVarLong(fields.size() + (marked ? 1L : 0L));
    if (marked) {
      Cell.write(out, Cell.MARKER, EMPTY);
    }
    for (Field field : fields) {
      Cell.write(
          out,
          Cell.slot(field.column),
          field.value == null ? null : field.column.type().encode(field.value));
    }
    return out.toArray();
  }

  /** A user type that is not frozen is null if all its fields are. */
  private static boolean hasOnlyNullFields(Object value) {
    return value instanceof RowValue struct && struct.fields().stream().allMatch(Objects::isNull);
  }
}
