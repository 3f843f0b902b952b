package io.ringsql.storage.local.replica;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.format.Deletion;
import io.ringsql.storage.local.format.Deletions;
import io.ringsql.storage.local.format.PackedRows;
import io.ringsql.storage.local.format.PurgeCutoff;
import io.ringsql.storage.local.format.RowReader;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that a replica holds between two positions of a {@link Scan}: rows, live or not, and the
 * deletions over them. Replicas with the same data give equal batches for equal arguments.
 *
 * <p>At a quorum, a coordinator reads its own batch and compares {@link #digest}s. If they differ
 * it fetches the others, {@link #merge}s them, and sends each replica what is {@link #missingFrom}
 * its batch. Only then does it hand the batch to a {@link RowCollector}.
 */
public final class ReplicaBatch {
  private final PackedRows rows;
  private final Deletions deletions;
  private final @Nullable Bytes end;

  /** Takes rows in the order of the scan. Nothing given here is changed afterwards. */
  public ReplicaBatch(List<StoredRow> rows, Deletions deletions, @Nullable Bytes end) {
    this.rows = PackedRows.of(rows);
    this.deletions = deletions;
    this.end = end;
  }

  /**
   * Merges what replicas read from one position of a scan. The result ends where the shortest does,
   * since past that a replica has not had its say. This is commutative, associative and idempotent.
   */
  public static ReplicaBatch merge(Scan scan, List<ReplicaBatch> batches) {
    byte[] end = null;
    for (ReplicaBatch batch : batches) {
      if (batch.end != null && (end == null || scan.compare(batch.end.toArray(), end) < 0)) {
        end = batch.end.toArray();
      }
    }
    Map<byte[], StoredRow> rows = new TreeMap<>(scan::compare);
    Deletions deletions = new Deletions();
    for (ReplicaBatch batch : batches) {
      for (StoredRow row : batch.rows) {
        if (end == null || scan.isBefore(row.key(), end)) {
          rows.merge(row.key(), row, StoredRow::merge);
        }
      }
      for (Deletion piece : batch.deletions.pieces()) {
        deletions.add(end == null ? piece : piece.over(scan.before(piece.span(), end)));
      }
    }
    return new ReplicaBatch(
        List.copyOf(rows.values()), deletions, end == null ? null : Bytes.copyOf(end));
  }

  /** Refuses a change to this batch's one row, if that would grow the row past its limit. */
  public void checkGrowth(Update change) {
    for (StoredRow row : rows) {
      StoredRow before = row.newerThan(deletions.timestampAt(row.key()));
      if (before != null) {
        long after = change.rows().stream().reduce(before, StoredRow::merge).valueBytes();
        if (after > before.valueBytes()) {
          Limit.ROW_BYTES.check(after);
        }
      }
    }
  }

  /**
   * Returns the repair for the replica whose batch went into this merged one. It may be empty. A
   * row travels with the deletion over it, since the replica may purge its own before this arrives.
   */
  public Update missingFrom(ReplicaBatch replica) {
    Set<StoredRow> held = new HashSet<>(replica.rows);
    List<StoredRow> missing = rows.stream().filter(row -> !held.contains(row)).toList();
    Set<@Nullable Deletion> overMissing = new HashSet<>();
    missing.forEach(row -> overMissing.add(deletions.pieceOver(row.key())));
    return new Update(
        missing,
        deletions.pieces().stream()
            .filter(piece -> overMissing.contains(piece) || !replica.deletions.covers(piece))
            .toList());
  }

  /**
   * Returns what may be purged: the rows with tombstones, deleted cells or expired cells from
   * before an instant, and the deletions from before it. It is to be purged, never applied.
   */
  public Update garbage(Instant before) {
    PurgeCutoff cutoff = new PurgeCutoff(before);
    return new Update(
        rows.stream().filter(cutoff::findsGarbageIn).toList(),
        deletions.pieces().stream().filter(piece -> cutoff.hasPassed(piece.timestamp())).toList());
  }

  /** Names the rows of this batch of candidates, so that each replica can be asked for its own. */
  public Source.Partitions rowsAsSource(Table table) {
    RowReader reader = new RowReader(table, Instant.EPOCH);
    Map<PartitionKey, List<Slice>> slices = new LinkedHashMap<>();
    for (StoredRow row : rows) {
      reader.moveTo(row, StoredRow.NOT_DELETED);
      List<Object> clustering = values(reader, table.clustering());
      slices
          .computeIfAbsent(
              PartitionKey.of(table, values(reader, table.partitionKey())),
              key -> new ArrayList<>())
          .add(new Slice(Bound.before(clustering), Bound.after(clustering)));
    }
    List<Source.Partition> partitions = new ArrayList<>();
    slices.forEach((key, named) -> partitions.add(new Source.Partition(key, named)));
    return new Source.Partitions(partitions);
  }

  /** Takes this as a reading of {@link #rowsAsSource}, and returns it as a part of their scan. */
  public ReplicaBatch inPlaceOf(ReplicaBatch candidates) {
    return end == null ? new ReplicaBatch(rows, deletions, candidates.end) : this;
  }

  private static List<Object> values(RowReader reader, List<TableColumn> key) {
    return key.stream().map(column -> Objects.requireNonNull(reader.value(column))).toList();
  }

  /** Returns the position from which the scan goes on, or null if this batch finishes it. */
  public @Nullable Bytes end() {
    return end;
  }

  /** Returns a hash of everything in this batch, its end included. */
  public Bytes digest() {
    try {
      MessageDigest hash = MessageDigest.getInstance("SHA-256");
      rows.addTo(hash);
      return Bytes.copyOf(hash.digest(encodeWith(List.of())));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }

  public byte[] encode() {
    return encodeWith(List.copyOf(rows));
  }

  private byte[] encodeWith(List<StoredRow> listed) {
    int size = 64;
    for (StoredRow row : listed) {
      size += row.size() + 4;
    }
    Encoder out = new Update(listed, List.copyOf(deletions.pieces())).write(new Encoder(size));
    return out.writeBytes(end == null ? new byte[0] : end.toArray()).toArray();
  }

  public static ReplicaBatch decode(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    Update contents = Update.read(in);
    byte[] end = in.readBytes();
    in.expectEnd();
    Deletions deletions = new Deletions();
    contents.deletions().forEach(deletions::add);
    return new ReplicaBatch(contents.rows(), deletions, end.length == 0 ? null : Bytes.copyOf(end));
  }

  PackedRows rows() {
    return rows;
  }

  Deletions deletions() {
    return deletions;
  }
}
