package io.ringsql.storage.local.disk;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.io.IOException;
import java.io.StringReader;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The sole right to use a folder whose format and kind have been checked. */
public final class DataFolder implements AutoCloseable {
  private static final int FORMAT = 1;
  private static final String LABEL = "ringsql.format";
  private static final String LABEL_DRAFT = LABEL + ".new";
  private static final String LOCK = "ringsql.lock";

  /** What an interrupted first open, or the root of a new file system, has in it. */
  private static final Set<String> HARMLESS = Set.of(LOCK, LABEL_DRAFT, "lost+found", ".DS_Store");

  /** Closing any channel to a file drops the process's lock on it, so a second is never opened. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel lock;

  private DataFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Creates a folder if it is missing, and returns its one name, free of links and dots. */
  public static Path realPath(Path folder) {
    try {
      if (!Files.isDirectory(folder)) {
        if (Files.exists(folder)) {
          throw SqlState.CANNOT_CONNECT.error("%s is a file, not a data folder", folder);
        }
        Files.createDirectories(folder);
      }
      return folder.toRealPath();
    } catch (IOException e) {
      throw cannotOpen(folder, e);
    }
  }

  static DataFolder claim(Path folder, FolderKind kind) {
    Path path = realPath(folder);
    if (!HELD.add(path)) {
      throw SqlState.CANNOT_CONNECT.error("Data folder %s is already in use in this process", path);
    }
    try {
      return lock(path, kind);
    } catch (IOException | OverlappingFileLockException e) {
      HELD.remove(path);
      throw cannotOpen(path, e);
    } catch (RuntimeException e) {
      HELD.remove(path);
      throw e;
    }
  }

  Path path() {
    return path;
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot unlock data folder %s: %s", path, e);
    } finally {
      HELD.remove(path);
    }
  }

  private static DataFolder lock(Path path, FolderKind kind) throws IOException {
    // Checked before the lock file is made, so that a refused folder is left as it was.
    isLabelled(path, kind);
    FileChannel lock =
        FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      if (lock.tryLock() == null) {
        throw SqlState.CANNOT_CONNECT.error("Data folder %s is in use by another process", path);
      }
      if (!isLabelled(path, kind)) {
        writeLabel(path, kind);
      }
      return new DataFolder(path, lock);
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  /** Says whether a folder has our label or else is empty. Any other folder is refused. */
  private static boolean isLabelled(Path path, FolderKind kind) throws IOException {
    List<String> names;
    try (Stream<Path> files = Files.list(path)) {
      names = files.map(file -> file.getFileName().toString()).sorted().toList();
    }
    if (names.contains(LABEL)) {
      checkLabel(path, kind);
      return true;
    }
    for (String name : names) {
      if (!HARMLESS.contains(name)) {
        throw SqlState.CANNOT_CONNECT.error(
            "%s is not a RingSQL data folder, and is not empty: it holds '%s'", path, name);
      }
    }
    return false;
  }

  private static void checkLabel(Path path, FolderKind kind) throws IOException {
    Properties label = new Properties();
    label.load(new StringReader(Files.readString(path.resolve(LABEL))));
    String format = label.getProperty("format", "");
    if (format.matches("\\d{1,9}") && Integer.parseInt(format) > FORMAT) {
      throw SqlState.CANNOT_CONNECT.error(
          "Data folder %s has format %s, from a newer RingSQL. This version reads format %d",
          path, format, FORMAT);
    }
    for (FolderKind found : FolderKind.values()) {
      if (format.equals(String.valueOf(FORMAT)) && found.name().equals(label.getProperty("kind"))) {
        if (found != kind) {
          throw SqlState.CANNOT_CONNECT.error(
              "Data folder %s belongs to %s, so it cannot be opened as %s",
              path, found.description(), kind.description());
        }
        return;
      }
    }
    throw SqlState.CANNOT_CONNECT.error("Data folder %s has a damaged %s", path, LABEL);
  }

  private static void writeLabel(Path path, FolderKind kind) throws IOException {
    Path draft = path.resolve(LABEL_DRAFT);
    Files.writeString(
        draft,
        "format=" + FORMAT + "\nkind=" + kind.name() + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.TRUNCATE_EXISTING,
        StandardOpenOption.SYNC);
    Files.move(draft, path.resolve(LABEL), StandardCopyOption.ATOMIC_MOVE);
  }

  private static RingSqlException cannotOpen(Path path, Exception cause) {
    return SqlState.CANNOT_CONNECT.error(cause, "Cannot open data folder %s: %s", path, cause);
  }
}
