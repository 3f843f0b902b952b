package io.ringsql.adapter.execute.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.io.File;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class SpillBlocksTest {
  private static final int BLOCKS_IN_8_MIB = (8 << 20) / SpillBlocks.BLOCK_BYTES;

  private long freeBytes;

  @ParameterizedTest
  @CsvSource({"2000, 100", "1000000, 1280"})
  void aQueryLeavesAReserveOnTheDisk(long totalMib, long reserveMib) {
    try (SpillBlocks blocks = new SpillBlocks(Long.MAX_VALUE, diskOf(totalMib << 20))) {
      freeBytes = reserveMib << 20;
      take(blocks, BLOCKS_IN_8_MIB);
      freeBytes--;

      assertThatThrownBy(() -> take(blocks, BLOCKS_IN_8_MIB))
          .isInstanceOfSatisfying(
              RingSqlException.class, e -> assertThat(e.state()).isEqualTo(SqlState.DISK_FULL))
          .hasMessageContainingAll("-Djava.io.tmpdir", "leave " + reserveMib + " MiB");
      blocks.giveBack(new int[] {7}, 1);
      assertThat(blocks.take()).as("a block that needs no more disk").isEqualTo(7);
    }
  }

  @Test
  void aWriteToAFullDiskSaysSo() {
    IOException cause = new IOException("No space left on device");

    assertThat(TemporaryFile.failure(cause).state()).isEqualTo(SqlState.DISK_FULL);
    assertThat(TemporaryFile.failure(new IOException("Input/output error")).state())
        .isEqualTo(SqlState.IO_ERROR);
  }

  private static void take(SpillBlocks blocks, int count) {
    for (int i = 0; i < count; i++) {
      blocks.take();
    }
  }

  private File diskOf(long totalBytes) {
    return new File("disk") {
      private static final long serialVersionUID = 1;

      @Override
      public long getTotalSpace() {
        return totalBytes;
      }

      @Override
      public long getUsableSpace() {
        return freeBytes;
      }
    };
  }
}
