package io.ringsql.storage.local.format;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one index's entries: table id, index id, a value, and the key of a row that holds it.
 * So the entries of one value lie together, in the order of their rows.
 *
 * <p>A row's entry follows from its stored bytes alone. Expiry and range tombstones play no part,
 * so an entry names only a candidate.
 */
public final class IndexKeys {
  /** A value of this many bytes or more is replaced by its hash, which has as many. */
  private static final int HASH_BYTES = 32;

  private static final Instant BEFORE_ANY_EXPIRY = Instant.ofEpochMilli(Long.MIN_VALUE);

  private final Table table;
  private final TableColumn column;
  private final Bytes prefix;

  public IndexKeys(Table table, Index index) {
    this.table = table;
    this.column = table.column(index.column());
    this.prefix =
        Bytes.copyOf(new Encoder().writeVarLong(table.id()).writeVarLong(index.id()).toArray());
  }

  /** Returns the prefix of the index that a key belongs to. */
  public static Bytes prefixOf(byte[] key) {
    Decoder in = new Decoder(key);
    in.readVarLong();
    in.readVarLong();
    return Bytes.copyOf(key, 0, in.position());
  }

  /** Returns the key of a row's entry under a {@link #term}. */
  public static byte[] entry(byte[] term, byte[] rowKey) {
    byte[] entry = Arrays.copyOf(term, term.length + rowKey.length);
    System.arraycopy(rowKey, 0, entry, term.length, rowKey.length);
    return entry;
  }

  public long tableId() {
    return table.id();
  }

  /** Returns what all of this index's keys start with. Alone, it marks the index as filled. */
  public Bytes prefix() {
    return prefix;
  }

  /** Returns what the entries of a value, and of those equal to it, start with. */
  public Bytes term(Object value) {
    byte[] bytes = ClusteringCodec.ascending(column.type(), value);
    Encoder out = new Encoder().writeRaw(prefix.toArray());
    return Bytes.copyOf(out.writeBytes(bytes.length < HASH_BYTES ? bytes : hash(bytes)).toArray());
  }

  /** Returns the term under which a row is listed, or null if it is not. */
  public @Nullable Bytes termOf(StoredRow row) {
    if (column.isKey() && !row.hasValue()) {
      return null;
    }
    RowReader reader = new RowReader(table, BEFORE_ANY_EXPIRY);
    reader.moveTo(row, StoredRow.NOT_DELETED);
    Object value = reader.value(column);
    return value == null ? null : term(value);
  }

  private static byte[] hash(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }
}
