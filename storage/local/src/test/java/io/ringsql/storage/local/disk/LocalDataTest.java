package io.ringsql.storage.local.disk;

import static io.ringsql.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.format.Deletions;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Mutation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

final class LocalDataTest {
  @TempDir Path folder;

  @Test
  void folderOfTheOtherKindIsRefused() {
    LocalData.open(folder.resolve("node"), FolderKind.NODE).close();
    LocalData.open(folder.resolve("embedded"), FolderKind.EMBEDDED).close();

    assertRefused(folder.resolve("node"), FolderKind.EMBEDDED, "belongs to a ring node");
    assertRefused(folder.resolve("embedded"), FolderKind.NODE, "belongs to an embedded store");
  }

  @Test
  void newerOrDamagedFormatFileIsRefused() throws IOException {
    Files.writeString(folder.resolve("ringsql.format"), "format=5\nkind=NODE\n");
    assertRefused(folder, FolderKind.NODE, "format 5, from a newer RingSQL");

    Files.writeString(folder.resolve("ringsql.format"), "");
    assertFails(SqlState.CORRUPT_DATA, () -> LocalData.open(folder, FolderKind.NODE))
        .hasMessageContainingAll("ringsql.format", "--rebuild");
  }

  @Test
  void foreignFolderOrFileIsRefusedAndLeftAlone() throws IOException {
    Path letter = Files.writeString(folder.resolve("letter.txt"), "Dear");

    assertRefused(folder, FolderKind.EMBEDDED, "letter.txt");
    assertRefused(letter, FolderKind.EMBEDDED, "is a file");
    assertThat(folder.toFile().list()).containsExactly("letter.txt");
  }

  @Test
  void folderIsHeldUntilClosedAndKeepsItsMetadata() {
    try (LocalData data = LocalData.open(folder, FolderKind.NODE)) {
      assertThat(data.metadata("id")).isEmpty();
      data.putMetadata("id", new byte[] {4});
      assertRefused(folder, FolderKind.NODE, "in use");
    }
    try (LocalData data = LocalData.open(folder, FolderKind.NODE)) {
      assertThat(data.metadata("id").orElseThrow()).containsExactly(4);
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void folderIsMadePrivateWhenItIsOpened() throws IOException {
    LocalData.open(folder, FolderKind.NODE).close();
    Path raft = Files.createDirectory(folder.resolve("raft"));
    for (Path path : List.of(folder, raft)) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    LocalData.open(folder, FolderKind.NODE).close();

    for (Path path : List.of(folder, raft, folder.resolve("rocksdb"))) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
          .isEqualTo("rwx------");
    }
  }

  @Test
  void interruptedFirstOpenIsFinished() throws IOException {
    LocalData.open(folder, FolderKind.NODE).close();
    Files.move(folder.resolve("ringsql.format"), folder.resolve("ringsql.format.new"));
    LocalData.open(folder, FolderKind.NODE).close();

    assertThat(folder.resolve("ringsql.format")).content().contains("kind=NODE");
  }

  @Test
  void nodesFolderIsSetAsideWholeAlsoAfterACrash() throws IOException {
    try (LocalData data = LocalData.open(folder, FolderKind.NODE)) {
      data.putMetadata("id", new byte[] {4});
      assertFails(SqlState.CANNOT_CONNECT, () -> DataFolder.setAside(folder));
    }
    Path draft = Files.createDirectory(folder.resolve("ringsql.aside"));
    Files.move(folder.resolve("ringsql.format"), draft.resolve("ringsql.format"));
    assertFails(SqlState.CORRUPT_DATA, () -> LocalData.open(folder, FolderKind.NODE));

    Path aside = DataFolder.setAside(folder);
    assertThat(DataFolder.setAside(folder)).isEqualTo(aside);
    try (LocalData emptied = LocalData.open(folder, FolderKind.NODE);
        LocalData old = LocalData.open(aside, FolderKind.NODE)) {
      assertThat(emptied.metadata("id")).isEmpty();
      assertThat(old.metadata("id")).isPresent();
    }
    Files.writeString(folder.resolve("ringsql.format"), "damaged");
    assertThat(DataFolder.setAside(folder)).isNotEqualTo(aside).hasParent(folder.toRealPath());
  }

  @Test
  void otherFoldersAreNotSetAside() throws IOException {
    Path embedded = folder.resolve("embedded");
    LocalData.open(embedded, FolderKind.EMBEDDED).close();

    for (Path path : List.of(folder, embedded)) {
      assertFails(SqlState.CANNOT_CONNECT, () -> DataFolder.setAside(path))
          .hasMessageContaining("not the data folder of a ring node");
    }
  }

  @Test
  void onlyTablesThatASchemaHasDroppedAreRemoved() {
    Table definition =
        Table.builder("public", "t")
            .column("k", ScalarType.INT)
            .column("c", ScalarType.INT)
            .partitionKey("k")
            .clustering("c")
            .build();
    Schema created = new SchemaChange.CreateTable(definition, false).applyTo(Schema.initial());
    Table table = created.table("public", "t");
    try (LocalData data = LocalData.open(folder, FolderKind.NODE)) {
      List<Mutation> writes =
          List.of(Sandbox.insert(table, 1, 1, 1), Sandbox.delete(table, 1, 2, Slice.ALL));
      data.apply(Update.of(writes, Instant.EPOCH)).join();

      data.conformTo(Schema.initial());
      data.conformTo(created);
      Scan all = Scan.of(table, Source.everything(), false);
      byte[] nothing = new ReplicaBatch(List.of(), new Deletions(), null).encode();
      assertThat(data.read(all, null, 10).encode()).isNotEqualTo(nothing);

      data.conformTo(new SchemaChange.Truncate("public", "t").applyTo(created));
      assertThat(data.read(all, null, 10).encode()).isEqualTo(nothing);
    }
  }

  private static void assertRefused(Path path, FolderKind kind, String cause) {
    assertFails(SqlState.CANNOT_CONNECT, () -> LocalData.open(path, kind))
        .hasMessageContainingAll(path.getFileName().toString(), cause);
  }
}
