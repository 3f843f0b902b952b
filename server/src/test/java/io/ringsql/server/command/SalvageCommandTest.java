package io.ringsql.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.local.files.RocksFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

class SalvageCommandTest extends CommandTest {
  private Path store;
  private Path salvaged;

  @BeforeEach
  void fill() {
    store = folder.resolve("store");
    salvaged = folder.resolve("salvaged");
    sql("csv", "CREATE TABLE t (k INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'one')");
  }

  @Test
  void refusedStoreIsSalvagedWithoutLoss() throws IOException {
    Files.delete(store.resolve("rocksdb/CURRENT"));
    assertFails(run("sql", url(), "-e", "SELECT 1"), "XX001", "ringsql salvage");
    assertFails(run("backup", url(), folder.resolve("backup").toString()), "XX001", "CURRENT");

    assertThat(run("salvage", store.toString(), salvaged.toString()).out())
        .containsExactly(
            "Salvaged 1 table into " + salvaged,
            "Found: rocksdb/CURRENT is missing",
            "Nothing was lost");
    assertThat(readSalvaged()).containsExactly("v", "one");
  }

  @Test
  void lostTableFileIsReported() throws IOException {
    // Each run leaves its rows in a file of their own.
    sql("csv", "INSERT INTO t VALUES (1, 'two')");
    for (Path file : RocksFiles.TABLE.in(store).values()) {
      if (Files.readString(file, StandardCharsets.ISO_8859_1).contains("two")) {
        Files.delete(file);
      }
    }

    List<String> report = run("salvage", store.toString(), salvaged.toString()).out();
    assertThat(report)
        .contains(
            "Lost: rows of public.t with tokens from -4069959284402364209 to -4069959284402364209");
    assertThat(report).last().asString().contains("older values can show");
    assertThat(readSalvaged()).containsExactly("v", "one");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void backupsAndSalvagedFoldersArePrivate() throws IOException {
    Path backup = Files.createDirectory(folder.resolve("backup"));
    run("backup", url(), backup.toString());
    run("salvage", store.toString(), salvaged.toString());

    for (Path path : List.of(store, salvaged, backup, backup.resolve("manifest"))) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
          .endsWith("------");
    }
  }

  private List<String> readSalvaged() {
    return run(
            "sql",
            "jdbc:ringsql:embedded:" + salvaged,
            "--format",
            "csv",
            "-e",
            "SELECT v FROM t WHERE k = 1")
        .out();
  }
}
