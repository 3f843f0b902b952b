package io.ringsql.storage.local.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.RingSqlException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class NativeLibraryTest {
  @Test
  void failureToLoadIsAnSqlErrorAndCanBeRetried(@TempDir Path folder) throws Exception {
    Path unpacked = folder.resolve("missing");
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            NativeLibraryTest.class.getName(),
            folder.resolve("data").toString(),
            unpacked.toString());
    builder.environment().put("ROCKSDB_SHAREDLIB_DIR", unpacked.toString());
    Process process = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();

    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .startsWith("08001 Cannot load RocksDB's native library");
    assertThat(process.waitFor()).isZero();
  }

  /** Opens a folder before and after there is somewhere to unpack the library. */
  public static void main(String[] arguments) throws Exception {
    try {
      LocalData.open(Path.of(arguments[0]), FolderKind.EMBEDDED).close();
    } catch (RingSqlException e) {
      System.out.println(e.state().code() + " " + e.getMessage());
    }
    Files.createDirectory(Path.of(arguments[1]));
    LocalData.open(Path.of(arguments[0]), FolderKind.EMBEDDED).close();
  }
}
