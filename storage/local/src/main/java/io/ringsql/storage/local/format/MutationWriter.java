package io.ringsql.storage.local.format;

import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Turns the changes of one checked mutation into their stored form. */
public final class MutationWriter {
  private static final byte[] EMPTY = {};

  private final Table table;
  private final byte[] partition;
  private final Instant now;

  private MutationWriter(Mutation mutation, Instant now) {
    this.table = mutation.table();
    this.partition = Keys.partition(table.id(), mutation.key());
    this.now = now;
  }

  /** Adds a mutation's changes to {@code rows} and {@code deletions}. TTLs start at {@code now}. */
  public static void write(
      Mutation mutation, Instant now, List<StoredRow> rows, List<Deletion> deletions) {
    MutationWriter writer = new MutationWriter(mutation, now);
    for (Change change : mutation.changes()) {
      if (change instanceof Change.Put put) {
        writer.put(put, rows);
      } else {
        writer.delete((Change.Delete) change, rows, deletions);
      }
    }
  }

  private void delete(Change.Delete delete, List<StoredRow> rows, List<Deletion> deletions) {
    Slice slice = delete.slice();
    Span span = Keys.slice(table, partition, slice);
    if (slice.isSingleRow(table)) {
      rows.add(StoredRow.tombstone(span.start(), delete.timestamp()));
    } else if (!span.isEmpty()) {
      deletions.add(new Deletion(span, delete.timestamp()));
    }
  }

  private void put(Change.Put put, List<StoredRow> rows) {
    if (!put.marksRow() && put.columns().isEmpty()) {
      return;
    }
    byte[] cells = encodeCells(put);
    CRC32C hash = new CRC32C();
    hash.update(cells);
    Encoder out = StoredRow.writeHeader(new Encoder(cells.length + 24), StoredRow.NOT_DELETED);
    new Stamp(put.timestamp(), (int) hash.getValue(), expiresAt(put)).write(out).writeRaw(cells);
    rows.add(new StoredRow(Keys.row(table, partition, put.clustering()), out.toArray()));
  }

  private long expiresAt(Change.Put put) {
    if (put.expiresAt() != 0) {
      return put.expiresAt();
    }
    return put.ttl() == 0 ? Stamp.NEVER : now.toEpochMilli() + put.ttl() * 1000L;
  }

  /** Returns the number of cells, then the cells in the order of their slots. */
  private byte[] encodeCells(Change.Put put) {
    List<Field> fields = new ArrayList<>(put.columns().size() + 1);
    for (int i = 0; i < put.columns().size(); i++) {
      fields.add(new Field(put.columns().get(i), put.values().get(i)));
    }
    for (int i = 0; i < put.clustering().size(); i++) {
      if (ClusteringCodec.isKeptInCell(table.clustering().get(i))) {
        fields.add(new Field(table.clustering().get(i), put.clustering().get(i)));
      }
    }
    fields.sort(Comparator.comparingInt(field -> field.column.id()));
    Encoder out = new Encoder(128).writeVarLong(fields.size() + (put.marksRow() ? 1L : 0L));
    if (put.marksRow()) {
      Cell.write(out, Cell.MARKER, EMPTY);
    }
    for (Field field : fields) {
      byte[] bytes = field.value == null ? null : field.column.type().encode(field.value);
      Cell.write(out, Cell.slot(field.column), bytes);
    }
    return out.toArray();
  }

  private record Field(TableColumn column, @Nullable Object value) {}
}
