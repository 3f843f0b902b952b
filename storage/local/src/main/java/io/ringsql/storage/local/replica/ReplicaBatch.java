package io.ringsql.storage.local.replica;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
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
 * deletions over them. It also has the static cells of every partition that it touches. Replicas
 * with the same data give equal batches for equal arguments.
 *
 * <p>At a quorum, a coordinator reads its own batch and compares {@link #digest}s. If they differ
 * it fetches the others, {@link #merge}s them, and sends each replica what is {@link #missingFrom}
 * its batch. Only then does it hand the batch to a {@link RowCollector}.
 */
public final class ReplicaBatch implements ScanBatch {
  private final PackedRows rows;
  private final List<StoredRow> statics;
  private final Deletions deletions;
  private final @Nullable Bytes end;

  public ReplicaBatch(List<StoredRow> rows, Deletions deletions, @Nullable Bytes end) {
    this(rows, List.of(), deletions, end);
  }

  /**
   * Takes rows and static cells in the order of the scan. Nothing given here is changed afterwards.
   */
  public ReplicaBatch(
      List<StoredRow> rows, List<StoredRow> statics, Deletions deletions, @Nullable Bytes end) {
    this.rows = PackedRows.of(rows);
    this.statics = statics;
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
    Map<byte[], StoredRow> statics = new TreeMap<>(scan::compare);
    Deletions deletions = new Deletions();
    for (ReplicaBatch batch : batches) {
      batch.statics.forEach(cells -> statics.merge(cells.key(), cells, StoredRow::merge));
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
        List.copyOf(rows.values()),
        List.copyOf(statics.values()),
        deletions,
        end == null ? null : Bytes.copyOf(end));
  }

  /**
   * Returns the repair for the replica whose batch went into this merged one. It may be empty. A
   * row travels with the deletion over it, since the replica may purge its own before this arrives.
   */
  public Update missingFrom(ReplicaBatch replica) {
    Set<StoredRow> held = new HashSet<>(replica.entries());
    List<StoredRow> missing = entries().stream().filter(row -> !held.contains(row)).toList();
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
        entries().stream().filter(cutoff::findsGarbageIn).toList(),
        deletions.pieces().stream().filter(piece -> cutoff.hasPassed(piece.timestamp())).toList());
  }

  /** Names the rows of this batch of candidates, so that each replica can be asked for its own. */
  public Source.Partitions rowsAsSource(Scan scan) {
    Table table = scan.table();
    RowReader reader = new RowReader(table, Instant.EPOCH);
    Map<PartitionKey, List<Slice>> slices = new LinkedHashMap<>();
    for (StoredRow row : entries()) {
      boolean isStatic = row.isStatic();
      if (!isStatic || scan.isCandidate(row)) {
        reader.moveTo(row, StoredRow.NOT_DELETED);
        slices
            .computeIfAbsent(
                PartitionKey.of(table, values(reader, table.partitionKey())),
                key -> new ArrayList<>())
            .add(isStatic ? Slice.ALL : Slice.of(values(reader, table.clustering())));
      }
    }
    List<Source.Partition> partitions = new ArrayList<>();
    slices.forEach(
        (key, named) -> partitions.add(new Source.Partition(key, Slice.normalize(table, named))));
    return new Source.Partitions(partitions);
  }

  /** Takes this as a reading of {@link #rowsAsSource}, and returns it as a part of their scan. */
  public ReplicaBatch inPlaceOf(ReplicaBatch candidates, Scan scan) {
    return merge(scan, List.of(this, new ReplicaBatch(List.of(), new Deletions(), candidates.end)));
  }

  private static List<Object> values(RowReader reader, List<TableColumn> key) {
    return key.stream().map(column -> Objects.requireNonNull(reader.value(column))).toList();
  }

  /** Takes this as a reading of {@link Scan#until} a position, as a part of the whole scan. */
  public ReplicaBatch endingAt(Bytes position) {
    return new ReplicaBatch(rows, statics, deletions, position);
  }

  @Override
  public @Nullable Bytes end() {
    return end;
  }

  /** Returns about the length of {@link #encode}. */
  public long size() {
    return new Update(entries(), List.copyOf(deletions.pieces())).size();
  }

  /** Returns a hash of everything in this batch, its end included. */
  public Bytes digest() {
    try {
      MessageDigest hash = MessageDigest.getInstance("SHA-256");
      rows.addTo(hash);
      return Bytes.copyOf(hash.digest(encodeWith(statics)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }

  public byte[] encode() {
    return encodeWith(entries());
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
    List<StoredRow> rows = new ArrayList<>();
    List<StoredRow> statics = new ArrayList<>();
    contents.rows().forEach(row -> (row.isStatic() ? statics : rows).add(row));
    return new ReplicaBatch(rows, statics, deletions, end.length == 0 ? null : Bytes.copyOf(end));
  }

  /** Returns the rows, and then the static cells. */
  List<StoredRow> entries() {
    List<StoredRow> all = new ArrayList<>(rows);
    all.addAll(statics);
    return all;
  }

  List<StoredRow> statics() {
    return statics;
  }

  public PackedRows rows() {
    return rows;
  }

  public Deletions deletions() {
    return deletions;
  }
}
