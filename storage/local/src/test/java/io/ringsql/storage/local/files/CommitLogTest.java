package io.ringsql.storage.local.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.FileDamage;
import io.ringsql.storage.local.disk.FolderKind;
import io.ringsql.storage.local.disk.LocalData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class CommitLogTest {
  /** A version that kept no record flushed one family at a time, and so kept flushed logs. */
  @Test
  void flushedLogMustHaveANewerOne(@TempDir Path folder) throws IOException {
    Path killed = folder.resolve("killed");
    try (LocalData data = LocalData.open(folder.resolve("data"), FolderKind.NODE)) {
      data.putMetadata("id", new byte[1]);
      FileDamage.copy(folder.resolve("data"), killed);
    }
    Path log = RocksFiles.LOG.in(killed).lastEntry().getValue();
    Path newer = Files.createFile(folder.resolve("000099.log"));

    assertThat(faults(0, log)).isEmpty();
    assertThat(faults(1, log, newer)).isEmpty();
    assertThat(faults(1, log)).containsExactly("the newest log in rocksdb/ is missing");
  }

  private static List<String> faults(long flushed, Path... logs) throws IOException {
    return CommitLog.read(List.of(logs), flushed, Optional.empty(), commit -> {}).faults();
  }
}
