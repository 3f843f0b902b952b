package io.ringsql.storage.local.image;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.DataFolder;
import io.ringsql.storage.local.disk.FolderKind;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An embedded store's files as a crash would leave them, which is with every acknowledged write.
 * Taking one only reads the folder, and its owner is neither asked nor held up.
 *
 * <p>RocksDB only appends to these files, and deletes one only after its manifest says that it is
 * not needed. So the files that are opened while the manifest stays the same are a whole database,
 * and being open, they outlast their deletion.
 *
 * <p>RocksDB's own read-only and secondary modes have no such check. They read the manifest first
 * and list the logs later, so they can miss the writes that were flushed in between.
 */
public final class FolderImage implements Closeable {
  private static final String DATABASE = "rocksdb";

  /** The file that names the manifest. */
  private static final String CURRENT = "CURRENT";

  private final Path database;
  private final Map<String, Pinned> files = new HashMap<>();

  /** An open file, and how much of it belongs to the image. */
  private record Pinned(FileChannel channel, long length) {}

  /** What changes with each flush, compaction, new log and reopening. */
  private record State(String manifest, long manifestLength, Set<String> tablesAndLogs) {
    static State of(Path database) throws IOException {
      String manifest = Files.readString(database.resolve(CURRENT)).strip();
      long manifestLength = Files.size(database.resolve(manifest));
      try (Stream<Path> files = Files.list(database)) {
        return new State(
            manifest,
            manifestLength,
            files
                .map(file -> file.getFileName().toString())
                .filter(name -> name.endsWith(".sst") || name.endsWith(".log"))
                .collect(Collectors.toSet()));
      }
    }
  }

  private FolderImage(Path database) {
    this.database = database;
  }

  /**
   * Makes {@code copy}, a new folder that opens as an embedded store.
   *
   * @param patience how long to go on trying for a moment in which the set of files stands still
   */
  public static void take(Path folder, Path copy, Duration patience) {
    long start = System.nanoTime();
    try {
      DataFolder.copyLabel(folder, FolderKind.EMBEDDED, copy);
      do {
        try (FolderImage image = new FolderImage(folder.resolve(DATABASE))) {
          if (image.pin()) {
            image.copyTo(Files.createDirectory(copy.resolve(DATABASE)));
            return;
          }
        }
      } while (Duration.ofNanos(System.nanoTime() - start).compareTo(patience) < 0);
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot copy data folder %s to %s: %s", folder, copy, e);
    }
    throw SqlState.TIMEOUT.error(
        "The files of data folder %s kept changing for %d ms", folder, patience.toMillis());
  }

  /** Opens the files, and says whether they are of one moment. */
  private boolean pin() throws IOException {
    try {
      State before = State.of(database);
      pin(CURRENT);
      pin(before.manifest());
      for (String name : before.tablesAndLogs()) {
        pin(name);
      }
      return State.of(database).equals(before);
    } catch (NoSuchFileException deleted) {
      // Throws in turn if the manifest is lost, and was not just replaced.
      State.of(database);
      return false;
    }
  }

  private void pin(String name) throws IOException {
    FileChannel channel = FileChannel.open(database.resolve(name));
    files.put(name, new Pinned(channel, channel.size()));
  }

  /** The newest log may end inside a write, which RocksDB then drops, as it does after a crash. */
  private void copyTo(Path target) throws IOException {
    for (Map.Entry<String, Pinned> file : files.entrySet()) {
      try (FileChannel out =
          FileChannel.open(
              target.resolve(file.getKey()),
              StandardOpenOption.CREATE_NEW,
              StandardOpenOption.WRITE)) {
        Pinned source = file.getValue();
        for (long done = 0; done < source.length(); ) {
          long copied = source.channel().transferTo(done, source.length() - done, out);
          if (copied == 0) {
            throw new IOException(file.getKey() + " became shorter");
          }
          done += copied;
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    for (Pinned file : files.values()) {
      file.channel().close();
    }
  }
}
