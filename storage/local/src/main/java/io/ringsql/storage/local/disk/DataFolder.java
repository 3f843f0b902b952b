package io.ringsql.storage.local.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.io.IOException;
import java.io.StringReader;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;

/** The sole right to use a folder whose format and kind have been checked. */
public final class DataFolder implements AutoCloseable {
  private static final int FORMAT = 1;
  private static final String LABEL = "ringsql.format";
  private static final String LABEL_DRAFT = LABEL + ".new";
  private static final String LOCK = "ringsql.lock";

  /**
   * Closing any channel to {@link #LOCK} would drop the process's lock on it, so only the holder of
   * this file opens one. The JVM tracks its holder across class loaders, as no static field could.
   */
  private static final String GATE = "ringsql.gate";

  /** What an interrupted first open, or the root of a new file system, has in it. */
  private static final Set<String> HARMLESS =
      Set.of(GATE, LOCK, LABEL_DRAFT, "lost+found", ".DS_Store");

  /** Takes a folder's contents while {@link #setAside} runs, and then gets a numbered name. */
  private static final String ASIDE_DRAFT = "ringsql.aside";

  private static final String ASIDE = "set-aside-";

  private final Path path;
  private final FileLock gate;
  private final FileLock lock;

  private DataFolder(Path path, FileLock gate, FileLock lock) {
    this.path = path;
    this.gate = gate;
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

  /** Starts a copy of a folder that may be in use, by checking its label and copying that. */
  public static void copyLabel(Path folder, FolderKind kind, Path copy) throws IOException {
    if (!Files.exists(folder.resolve(LABEL))) {
      throw SqlState.CANNOT_CONNECT.error(
          Files.exists(folder)
              ? "%s is not a RingSQL data folder"
              : "Data folder %s does not exist",
          folder);
    }
    checkLabel(folder, kind);
    Files.copy(folder.resolve(LABEL), Files.createDirectory(copy).resolve(LABEL));
  }

  /**
   * Moves all that a node's folder holds, however damaged, into a new subfolder, so that the folder
   * opens as an empty one. If a crash interrupts this, the folder does not open until it is
   * repeated.
   *
   * @return the subfolder, which is the last one made if there was nothing to move
   */
  public static Path setAside(Path folder) {
    Path path = realPath(folder);
    try {
      List<String> names = names(path);
      Path label = path.resolve(LABEL);
      boolean embedded =
          Files.isRegularFile(label)
              && Files.readString(label, ISO_8859_1).contains(FolderKind.EMBEDDED.name());
      boolean ours = names.stream().anyMatch(name -> name.startsWith("ringsql."));
      if (embedded || !(ours || names.stream().allMatch(DataFolder::isHarmless))) {
        throw SqlState.CANNOT_CONNECT.error("%s is not the data folder of a ring node", path);
      }
      try (DataFolder locked = lock(path)) {
        return moveAside(locked.path);
      }
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot set the contents of %s aside: %s", path, e);
    }
  }

  private static Path moveAside(Path path) throws IOException {
    List<String> names = names(path);
    int last =
        names.stream()
            .filter(DataFolder::isSetAside)
            .mapToInt(name -> Integer.parseInt(name.substring(ASIDE.length())))
            .max()
            .orElse(0);
    if (last > 0 && names.stream().allMatch(DataFolder::isHarmless)) {
      return path.resolve(ASIDE + last);
    }
    Path draft = Files.createDirectories(path.resolve(ASIDE_DRAFT));
    for (String name : names) {
      if (!isHarmless(name) && !name.equals(ASIDE_DRAFT)) {
        Files.move(path.resolve(name), draft.resolve(name));
      }
    }
    return Files.move(draft, path.resolve(ASIDE + (last + 1)), StandardCopyOption.ATOMIC_MOVE);
  }

  private static DataFolder lock(Path path) throws IOException {
    try {
      FileLock gate = lock(path, GATE, /* shared= */ true);
      try {
        return new DataFolder(path, gate, lock(path, LOCK, /* shared= */ false));
      } catch (IOException | RuntimeException e) {
        gate.channel().close();
        throw e;
      }
    } catch (OverlappingFileLockException e) {
      throw SqlState.CANNOT_CONNECT.error(
          e, "Data folder %s is already in use in this process", path);
    }
  }

  private static List<String> names(Path path) throws IOException {
    try (Stream<Path> files = Files.list(path)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  private static boolean isHarmless(String name) {
    return HARMLESS.contains(name) || isSetAside(name);
  }

  private static boolean isSetAside(String name) {
    return name.matches(ASIDE + "\\d{1,9}");
  }

  static DataFolder claim(Path folder, FolderKind kind) {
    Path path = realPath(folder);
    try {
      // Checked before any file is made, so that a refused folder is left as it was.
      isLabelled(path, kind);
      FileLock gate = lock(path, GATE, /* shared= */ true);
      try {
        return new DataFolder(path, gate, lockAndLabel(path, kind));
      } catch (IOException | RuntimeException e) {
        gate.channel().close();
        throw e;
      }
    } catch (OverlappingFileLockException e) {
      throw SqlState.CANNOT_CONNECT.error(
          e, "Data folder %s is already in use in this process", path);
    } catch (IOException e) {
      throw cannotOpen(path, e);
    }
  }

  Path path() {
    return path;
  }

  @Override
  public void close() {
    try {
      try {
        lock.channel().close();
      } finally {
        gate.channel().close();
      }
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot unlock data folder %s: %s", path, e);
    }
  }

  private static FileLock lockAndLabel(Path path, FolderKind kind) throws IOException {
    FileLock lock = lock(path, LOCK, /* shared= */ false);
    try {
      if (!isLabelled(path, kind)) {
        writeLabel(path, kind);
      }
      return lock;
    } catch (IOException | RuntimeException e) {
      lock.channel().close();
      throw e;
    }
  }

  private static FileLock lock(Path path, String file, boolean shared) throws IOException {
    FileChannel channel =
        FileChannel.open(
            path.resolve(file),
            StandardOpenOption.CREATE,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE);
    try {
      FileLock lock = channel.tryLock(0, Long.MAX_VALUE, shared);
      if (lock == null) {
        throw SqlState.CANNOT_CONNECT.error("Data folder %s is in use by another process", path);
      }
      return lock;
    } catch (IOException | RuntimeException e) {
      channel.close();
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
      if (!isHarmless(name)) {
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
