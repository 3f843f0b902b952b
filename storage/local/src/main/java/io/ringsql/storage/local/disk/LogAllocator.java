package io.ringsql.storage.local.disk;

import static java.nio.file.StandardOpenOption.APPEND;

import io.ringsql.storage.local.files.RocksFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps zeros ahead of the end of RocksDB's log. A commit then overwrites blocks that the file
 * already has, so its sync need not also store a new length, which takes about as long again.
 * RocksDB's own allocation leaves the length as it is, and so does not help.
 *
 * <p>Zeros are only appended, which cannot touch what RocksDB has written or is writing. It keeps
 * its own offset, and on opening takes zeros for allocated space, as {@link
 * io.ringsql.storage.local.files.LogReader} does. Only the thread that writes rows calls this.
 */
final class LogAllocator {
  private static final Logger LOG = LoggerFactory.getLogger(LogAllocator.class);

  /** How many small commits in a row show that more will come. */
  static final int MIN_STREAK = 256;

  private static final int STEP_BYTES = 256 << 10;

  /** For a larger commit, writing its bytes twice costs more than is saved. */
  private static final int SMALL_COMMIT_BYTES = 32 << 10;

  /** The checksum, length and type before a commit in the log. */
  private static final int HEADER_BYTES = 7;

  /** One page at a time, or the kernel may cache them as one large page, and sync all of that. */
  private static final byte[] ZEROS = new byte[4096];

  private final Path folder;
  private int streak;

  /** The zeros that are left. After RocksDB has begun a new log, this is too high for one step. */
  private long ahead;

  LogAllocator(Path folder) {
    this.folder = folder;
  }

  /** Notes that a commit of this size was written. */
  void logged(long bytes) {
    ahead = Math.max(0, ahead - bytes - HEADER_BYTES);
    streak = bytes > SMALL_COMMIT_BYTES ? 0 : Math.min(MIN_STREAK, streak + 1);
    if (ahead == 0 && streak == MIN_STREAK) {
      ahead = STEP_BYTES;
      try {
        append();
      } catch (IOException e) {
        LOG.debug("Could not allocate the log ahead, so it grows with each commit", e);
      }
    }
  }

  private void append() throws IOException {
    Map.Entry<Long, Path> newest = RocksFiles.LOG.in(folder).lastEntry();
    if (newest != null) {
      try (OutputStream log = Files.newOutputStream(newest.getValue(), APPEND)) {
        for (int written = 0; written < STEP_BYTES; written += ZEROS.length) {
          log.write(ZEROS);
        }
      }
    }
  }
}
