package io.ringsql.storage.local.hash;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.local.format.Deletion;
import io.ringsql.storage.local.format.PurgeCutoff;
import io.ringsql.storage.local.format.StoredRow;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/**
 * Gives the summary of a single row or range tombstone. Its hash is 128 bits of a SHA-256 of the
 * whole entry, so entries that are alike have unrelated hashes, whose differences do not cancel in
 * a sum. Not thread-safe.
 */
public final class EntryHasher {
  private static final int ROW = 0;
  private static final int DELETION = 1;

  private final MessageDigest digest;

  public EntryHasher() {
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }

  public SpanSummary of(StoredRow row) {
    digest.update(new Encoder().writeByte(ROW).writeBytes(row.key()).toArray());
    return finish(row.value(), 1, PurgeCutoff.purgeableAfter(row));
  }

  public SpanSummary of(Deletion piece) {
    Encoder out = new Encoder().writeByte(DELETION);
    piece.write(out);
    return finish(out.toArray(), 0, PurgeCutoff.purgeableAfter(piece.timestamp()));
  }

  private SpanSummary finish(byte[] rest, int rows, long purgeableAfter) {
    Decoder hash = new Decoder(digest.digest(rest));
    int garbage = purgeableAfter == PurgeCutoff.NEVER ? 0 : 1;
    return new SpanSummary(hash.readLong(), hash.readLong(), rows, garbage, purgeableAfter, true);
  }
}
