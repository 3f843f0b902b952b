package io.ringsql.storage.local.salvage;

import static io.ringsql.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.FileDamage;
import io.ringsql.storage.FileDamage.Harm;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.embedded.EmbeddedStoreProvider;
import io.ringsql.storage.local.files.RocksFiles;
import io.ringsql.storage.local.files.SyncRecord;
import io.ringsql.storage.schema.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A folder opens whole or not at all, and a salvage tells all that it could not save. */
final class DamagedFolderTest {
  private static WriteHistory history;

  @TempDir Path scratch;

  @BeforeAll
  static void write(@TempDir Path parent) throws IOException {
    history = new WriteHistory(parent);
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("damages", 200));
  }

  @Test
  void historyHasEveryKindOfFile() throws IOException {
    assertThat(FileDamage.files(history.killed).stream().map(FileDamage::kindOf))
        .contains("#.log", "#.sst", "#.blob", "MANIFEST-#", "CURRENT", SyncRecord.NAME);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void opensWholeOrIsRefusedAndSalvaged(int seed) throws IOException {
    Random random = new Random(new Random(seed).nextLong());
    Path folder = copy(seed % 2 == 0 ? history.killed : history.closed);
    FileDamage damage = FileDamage.draw(folder, random);
    // Half of the kinds hold no data, so those get a second draw.
    if (!damage.file().toString().matches(".*(\\.(log|sst|blob)|MANIFEST.*)")) {
      damage = FileDamage.draw(folder, random);
    }
    damage.applyTo(folder);

    checkOpensWholeOrIsSalvaged(folder, damage.toString());
  }

  @Test
  void changedByteInTheLogCostsTheSalvageOneCommit() throws IOException {
    Path folder = copy(history.killed);
    new FileDamage(log(folder), Harm.CHANGED_BYTE, 500, 1).applyTo(folder);

    assertThat(refusal(folder).orElseThrow()).hasMessageContaining(".log");
    SalvageReport report = Salvage.run(folder, scratch.resolve("salvaged"));
    assertThat(report.lostCommits()).isOne();
    assertThat(report.lostChanges()).isBetween(12L, 36L);
  }

  @Test
  void badBlockCostsTheSalvageOnlyItsOwnRows() throws IOException {
    Path folder = copy(history.closed);
    Path largest =
        RocksFiles.TABLE.in(folder).values().stream()
            .filter(file -> file.toFile().length() > 30_000)
            .findFirst()
            .orElseThrow();
    new FileDamage(largest, Harm.CHANGED_BYTE, 12_000, 1).applyTo(folder);

    SalvageReport report = Salvage.run(folder, scratch.resolve("salvaged"));
    assertThat(report.lostRanges()).hasSize(1);
    SalvageReport.LostRange range = report.lostRanges().get(0);
    assertThat((range.lastToken() - (double) range.firstToken()) / 0x1p64).isBetween(0.0, 0.4);
  }

  @Test
  void lostCurrentCostsTheSalvageNothing() throws IOException {
    Path folder = copy(history.killed);
    Files.delete(folder.resolve("rocksdb/CURRENT"));

    assertThat(checkSalvage(folder, "no CURRENT").isComplete()).isTrue();
  }

  @Test
  void lostDatabaseIsNotMadeAgain() throws IOException {
    Path folder = copy(history.closed);
    Files.move(folder.resolve("rocksdb"), scratch.resolve("elsewhere"));

    assertThat(refusal(folder)).isPresent();
    assertThat(folder.resolve("rocksdb")).doesNotExist();
    assertFails(SqlState.CORRUPT_DATA, () -> Salvage.run(folder, scratch.resolve("salvaged")))
        .hasMessageContaining("rocksdb/ is missing");
    assertThat(scratch.resolve("salvaged")).doesNotExist();
  }

  @Test
  void manifestCutAtAnyLengthIsNoticed() throws IOException {
    // Opening a killed folder flushes each family by an edit of its own.
    Path folder = copy(history.killed);
    assertThat(refusal(folder)).isEmpty();
    Path manifest = RocksFiles.currentManifest(folder);
    long opened = SyncRecord.read(folder).orElseThrow().manifestBytes();
    for (long length = opened - 1; length >= 0; length -= 23) {
      new FileDamage(manifest, Harm.CUT, length, 0).applyTo(folder);
      assertFails(SqlState.CORRUPT_DATA, () -> WriteHistory.open(folder));
    }
  }

  @Test
  void tornEndThatWasNeverAcknowledgedOpens() throws IOException {
    byte[] start = Arrays.copyOf(Files.readAllBytes(log(history.killed)), 200);
    byte[] noise = new byte[50_000];
    new Random(1).nextBytes(noise);
    int number = 0;
    for (byte[] end : List.of(Arrays.copyOf(start, 3), start, new byte[5000], noise)) {
      Path folder = FileDamage.copy(history.killed, scratch.resolve("torn" + number++));
      Files.write(log(folder), end, StandardOpenOption.APPEND);

      assertThat(refusal(folder)).isEmpty();
      assertThat(refusal(folder)).isEmpty();
    }
  }

  /** A power cut can leave the record behind the log, and an older version kept none. */
  @Test
  void damageBeforeAWholeCommitIsNoticedWithoutTheRecord() throws IOException {
    Path folder = copy(history.killed);
    Files.write(folder.resolve(SyncRecord.NAME), new SyncRecord(0, 0, 0, false).encode());
    for (int offset = 0; offset < 20; offset++) {
      FileDamage damage = new FileDamage(log(folder), Harm.CHANGED_BYTE, offset, 0x40);
      damage.applyTo(folder);
      assertFails(SqlState.CORRUPT_DATA, () -> WriteHistory.open(folder));
      damage.applyTo(folder);
    }
  }

  @Test
  void folderWithoutARecordIsRefusedForAChangedOrMissingLog() throws IOException {
    Path folder = copy(history.killed);
    Files.delete(folder.resolve(SyncRecord.NAME));
    Files.writeString(folder.resolve("ringsql.format"), "format=1\nkind=EMBEDDED\n");
    Path log = log(folder);
    FileDamage inLastCommit = new FileDamage(log, Harm.CHANGED_BYTE, Files.size(log) - 5, 1);

    inLastCommit.applyTo(folder);
    assertThat(refusal(folder)).isPresent();
    inLastCommit.applyTo(folder);
    Path away = Files.move(log, scratch.resolve("log"));
    assertThat(refusal(folder)).isPresent();
    Files.write(Files.move(away, log), new byte[] {1, 2, 3}, StandardOpenOption.APPEND);
    assertThat(refusal(folder)).isEmpty();
  }

  @Test
  void backupsCopyOfACutLogIsRefusedInTheOriginalsName() throws IOException {
    Path folder = copy(history.killed);
    StoreTarget target = new StoreTarget("embedded", folder.toString(), Map.of());
    EmbeddedStoreProvider provider = new EmbeddedStoreProvider();
    try (Store whole = provider.openToRead(target, scratch.resolve("whole"), Sandbox.TIMEOUT)) {
      assertThat(history.read(whole)).isEqualTo(history.rows);
    }
    new FileDamage(log(folder), Harm.CUT, 10_000, 0).applyTo(folder);

    assertFails(
            SqlState.CORRUPT_DATA,
            () -> provider.openToRead(target, scratch.resolve("image"), Sandbox.TIMEOUT))
        .hasMessageContaining("ringsql salvage " + folder);
  }

  @Test
  void salvageRefusesAFolderInUseAndATargetThatIsNotNew() throws IOException {
    Path folder = copy(history.closed);
    assertFails(SqlState.INVALID_ARGUMENT, () -> Salvage.run(folder, folder.resolve("a/b")));
    assertFails(SqlState.INVALID_ARGUMENT, () -> Salvage.run(folder, history.killed));
    try (Store store = WriteHistory.open(folder)) {
      assertFails(SqlState.CANNOT_CONNECT, () -> Salvage.run(folder, scratch.resolve("new")));
      assertThat(history.read(store)).isEqualTo(history.rows);
    }
  }

  private void checkOpensWholeOrIsSalvaged(Path folder, String damage) throws IOException {
    Optional<RingSqlException> first = refusal(folder);
    Optional<RingSqlException> second = refusal(folder);
    assertThat(second.map(RingSqlException::state))
        .as(damage)
        .isEqualTo(first.map(RingSqlException::state));
    if (first.isEmpty()) {
      return;
    }
    try {
      checkSalvage(folder, damage);
    } catch (RingSqlException e) {
      if (!e.getMessage().matches("(?s).*(no readable schema|newer RingSQL).*")) {
        throw new AssertionError(damage, e);
      }
    }
  }

  /** Opens a folder and checks its rows, or else checks that the refusal changed nothing. */
  private static Optional<RingSqlException> refusal(Path folder) throws IOException {
    Map<Path, String> before = FileDamage.fingerprint(folder);
    Store store;
    try {
      store = WriteHistory.open(folder);
    } catch (RingSqlException e) {
      assertThat(FileDamage.fingerprint(folder)).isEqualTo(before);
      if (!e.getMessage().contains("newer RingSQL")) {
        assertThat(e.state()).as(e.getMessage()).isIn(SqlState.CORRUPT_DATA, SqlState.IO_ERROR);
        assertThat(e).hasMessageContaining("ringsql salvage");
      }
      return Optional.of(e);
    }
    try (store) {
      assertThat(differences(history.read(store))).isEmpty();
    }
    return Optional.empty();
  }

  private SalvageReport checkSalvage(Path folder, String damage) throws IOException {
    Map<Path, String> before = FileDamage.fingerprint(folder);
    SalvageReport report = Salvage.run(folder, scratch.resolve("salvaged"));
    assertThat(FileDamage.fingerprint(folder)).as(damage).isEqualTo(before);
    try (Store store = WriteHistory.open(scratch.resolve("salvaged"))) {
      Map<String, String> found = history.read(store);
      Table table = history.table(store);
      assertThat(history.values.containsAll(found.values())).as(damage).isTrue();
      Set<String> untold = differences(found);
      untold.removeIf(key -> isInLostRange(Sandbox.key(table, key).token(), report));
      boolean logIsHurt = damage.contains(".log") && report.lostCommits() > 0;
      assertThat(logIsHurt ? Set.of() : untold).as("%s: %s", damage, report).isEmpty();
    }
    return report;
  }

  private static boolean isInLostRange(long token, SalvageReport report) {
    return report.lostRanges().stream()
        .anyMatch(range -> range.firstToken() <= token && token <= range.lastToken());
  }

  private static Set<String> differences(Map<String, String> found) {
    Set<String> keys = new HashSet<>(found.keySet());
    keys.addAll(history.rows.keySet());
    keys.removeIf(key -> Objects.equals(found.get(key), history.rows.get(key)));
    return keys;
  }

  private Path copy(Path folder) throws IOException {
    return FileDamage.copy(folder, scratch.resolve("data"));
  }

  private static Path log(Path folder) throws IOException {
    return RocksFiles.LOG.in(folder).lastEntry().getValue();
  }
}
