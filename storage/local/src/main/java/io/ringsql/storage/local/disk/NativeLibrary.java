package io.ringsql.storage.local.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import org.rocksdb.RocksDB;
import org.rocksdb.util.Environment;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads RocksDB's native code. */
final class NativeLibrary {
  private static final Logger LOG = LoggerFactory.getLogger(NativeLibrary.class);

  static {
    if (Environment.isUnix() && System.getenv("ROCKSDB_MUSL_LIBC") == null) {
      nameTheCLibrary();
    }
  }

  private NativeLibrary() {}

  static void load() {
    RocksDB.loadLibrary();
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
