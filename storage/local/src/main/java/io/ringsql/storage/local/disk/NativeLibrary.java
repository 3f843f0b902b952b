package io.ringsql.storage.local.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ringsql.storage.error.SqlState;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;
import org.rocksdb.util.Environment;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads RocksDB's native code, from a copy that is deleted as soon as it is loaded. */
public final class NativeLibrary {
  private static final Logger LOG = LoggerFactory.getLogger(NativeLibrary.class);

  private static final String PREFIX = "ringsql-native";

  /** No process takes this long from unpacking its copy to loading it. */
  private static final Duration ABANDONED_AFTER = Duration.ofMinutes(1);

  private static boolean loaded;

  static {
    if (Environment.isUnix() && System.getenv("ROCKSDB_MUSL_LIBC") == null) {
      nameTheCLibrary();
    }
  }

  private NativeLibrary() {}

  public static synchronized void load() {
    if (loaded) {
      return;
    }
    String chosen = System.getenv("ROCKSDB_SHAREDLIB_DIR");
    String parent =
        chosen == null || chosen.isEmpty() ? System.getProperty("java.io.tmpdir") : chosen;
    try {
      Path copy = Files.createTempDirectory(Path.of(parent), PREFIX);
      try {
        NativeLibraryLoader.getInstance().loadLibrary(copy.toString());
        RocksDB.loadLibrary();
      } finally {
        delete(copy);
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      throw SqlState.CANNOT_CONNECT.error(
          e,
          "Cannot load RocksDB's native library for %s on %s: %s. It is unpacked in %s, which must"
              + " have room and let programs run. ROCKSDB_SHAREDLIB_DIR names another folder",
          System.getProperty("os.name"),
          System.getProperty("os.arch"),
          e,
          parent);
    }
    loaded = true;
    deleteAbandoned(Path.of(parent));
  }

  /** A copy stays if its process is killed while it unpacks, and on Windows while it is loaded. */
  private static void deleteAbandoned(Path parent) {
    long before = System.currentTimeMillis() - ABANDONED_AFTER.toMillis();
    try (DirectoryStream<Path> copies = Files.newDirectoryStream(parent, PREFIX + "[0-9]*")) {
      for (Path copy : copies) {
        if (Files.isDirectory(copy, LinkOption.NOFOLLOW_LINKS)
            && copy.toFile().lastModified() < before) {
          delete(copy);
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      LOG.debug("Could not look for old copies of the library", e);
    }
  }

  private static void delete(Path copy) {
    try {
      Files.deleteIfExists(copy.resolve(Environment.getJniLibraryFileName("rocksdb")));
      Files.delete(copy);
    } catch (IOException e) {
      LOG.debug("{} stays until a later start", copy, e);
    }
  }

  /** RocksDB would run a shell to find out, which leaves the JVM a thread for a minute. */
  private static void nameTheCLibrary() {
    try {
      boolean musl = Files.readString(Path.of("/proc/self/maps"), ISO_8859_1).contains("/ld-musl-");
      Field answer = Environment.class.getDeclaredField("MUSL_LIBC");
      answer.setAccessible(true);
      answer.set(null, musl);
    } catch (IOException | ReflectiveOperationException e) {
      LOG.debug("RocksDB will find out for itself which C library is in use", e);
    }
  }
}
