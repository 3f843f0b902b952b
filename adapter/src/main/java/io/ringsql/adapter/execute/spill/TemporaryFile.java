package io.ringsql.adapter.execute.spill;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/**
 * A file that only its owner can read, and that is deleted even if the process is killed. Threads
 * may use different parts of it at once.
 */
public final class TemporaryFile implements AutoCloseable {
  private final FileChannel channel;

  public TemporaryFile() {
    try {
      channel =
          FileChannel.open(
              Files.createTempFile("ringsql-rows", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Writes all that remains of {@code bytes}. */
  public void write(ByteBuffer bytes, long position) {
    try {
      for (long next = position; bytes.hasRemaining(); ) {
        next += channel.write(bytes, next);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Fills all that remains of {@code into}. */
  public void read(ByteBuffer into, long position) {
    try {
      for (long next = position; into.hasRemaining(); ) {
        int count = channel.read(into, next);
        if (count < 0) {
          throw new EOFException();
        }
        next += count;
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public static RingSqlException failure(IOException cause) {
    if (cause instanceof ClosedByInterruptException) {
      return SqlState.CANCELLED.error(cause, "The statement's thread was interrupted");
    }
    boolean isFull = String.valueOf(cause.getMessage()).contains("No space left on device");
    return (isFull ? SqlState.DISK_FULL : SqlState.IO_ERROR)
        .error(cause, "%s: %s", cannotUse(), cause);
  }

  static File folder() {
    return new File(System.getProperty("java.io.tmpdir"));
  }

  /** Fails unless a store that shares the disk would still have the reserve that it writes with. */
  static void checkRoom(File folder) {
    long reserve = Math.min(folder.getTotalSpace() / 20, 5L << 28);
    if (folder.getUsableSpace() < reserve) {
      throw SqlState.DISK_FULL.error(
          "%s: the disk is nearly full, and queries leave %d MiB of it free",
          cannotUse(), reserve >> 20);
    }
  }

  private static String cannotUse() {
    return "Cannot use a temporary file in "
        + folder()
        + " (-Djava.io.tmpdir names another folder)";
  }
}
