package io.ringsql.storage.local.image;

import static io.ringsql.storage.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.FolderKind;
import io.ringsql.storage.local.disk.LocalData;
import java.io.BufferedReader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteOptions;

final class FolderImageTest {
  private static final int IMAGES = 30;
  private static final int WRITES_PER_REPORT = 200;

  @TempDir Path folder;

  @Test
  void hasEveryEarlierWriteWhileAnotherProcessFlushesAndCompacts() throws Exception {
    Path data = folder.resolve("data");
    Path withFormatFile = folder.resolve("labelled");
    LocalData.open(withFormatFile, FolderKind.EMBEDDED).close();
    Files.copy(
        withFormatFile.resolve("ringsql.format"),
        Files.createDirectory(data).resolve("ringsql.format"));
    Process writer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                FolderImageTest.class.getName(),
                data.resolve("rocksdb").toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    int[] acknowledged = new int[IMAGES];
    try {
      BufferedReader reports = writer.inputReader(UTF_8);
      for (int i = 0; i < IMAGES; i++) {
        do {
          acknowledged[i] = Integer.parseInt(reports.readLine());
        } while (reports.ready());
        FolderImage.take(data, folder.resolve("image" + i), Sandbox.TIMEOUT);
      }
    } finally {
      writer.destroyForcibly().waitFor();
    }

    for (int i = 0; i < IMAGES; i++) {
      assertThat(countUnbroken(folder.resolve("image" + i)))
          .isGreaterThanOrEqualTo(acknowledged[i]);
    }
  }

  @Test
  void refusesWhatIsNotAnEmbeddedStore() {
    Path copy = folder.resolve("copy");
    Path node = folder.resolve("node");
    LocalData.open(node, FolderKind.NODE).close();

    assertFails(SqlState.CANNOT_CONNECT, () -> FolderImage.take(node, copy, Sandbox.TIMEOUT))
        .hasMessageContaining(node + " belongs to a ring node");
    assertFails(SqlState.CANNOT_CONNECT, () -> FolderImage.take(folder, copy, Sandbox.TIMEOUT))
        .hasMessageContaining("is not a RingSQL data folder");
    assertThat(copy).doesNotExist();
  }

  /** Returns the number of keys, having checked that they count up from 0 without a gap. */
  private static int countUnbroken(Path image) throws Exception {
    int count = 0;
    try (Options options = new Options();
        RocksDB rocks = RocksDB.openReadOnly(options, image.resolve("rocksdb").toString());
        RocksIterator keys = rocks.newIterator()) {
      for (keys.seekToFirst();
          keys.isValid() && ByteBuffer.wrap(keys.key()).getInt() == count;
          keys.next()) {
        count++;
      }
      keys.status();
      assertThat(keys.isValid()).as("a gap after %d keys", count).isFalse();
    }
    return count;
  }

  /**
   * Writes keys in order, and reports how many. Its memtable is so small that it flushes, compacts
   * and deletes files all the time, where a store's does so once in many megabytes.
   */
  public static void main(String[] arguments) throws Exception {
    RocksDB.loadLibrary();
    try (Options options =
            new Options()
                .setCreateIfMissing(true)
                .setWriteBufferSize(64 << 10)
                .setMaxManifestFileSize(4 << 10);
        RocksDB rocks = RocksDB.open(options, arguments[0]);
        WriteOptions unsynced = new WriteOptions()) {
      byte[] value = new byte[500];
      for (int count = 0; !System.out.checkError(); ) {
        for (int i = 0; i < WRITES_PER_REPORT; i++) {
          rocks.put(unsynced, ByteBuffer.allocate(4).putInt(count++).array(), value);
        }
        // Files that overlap must be rewritten, not just moved.
        rocks.put(unsynced, new byte[4], value);
        System.out.println(count);
      }
    }
  }
}
