package io.ringsql.storage.local.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

final class DeletionsTest {
  private static final int KEYS = 12;

  @Test
  void piecesAreTheRunsOfEachKeysNewestDeletion() {
    Random random = new Random(1);
    for (int trial = 0; trial < 2000; trial++) {
      Deletions deletions = new Deletions();
      long[] newest = new long[KEYS + 1];
      for (int i = 0; i < 6; i++) {
        int start = random.nextInt(KEYS);
        int end = start + random.nextInt(KEYS - start + 1);
        long timestamp = 1L + random.nextInt(3);
        deletions.add(deletion(start, end, timestamp));
        for (int key = start; key < end; key++) {
          newest[key] = Math.max(newest[key], timestamp);
        }

        assertThat(List.copyOf(deletions.pieces())).isEqualTo(runs(newest));
      }
    }
  }

  private static List<Deletion> runs(long[] newest) {
    List<Deletion> runs = new ArrayList<>();
    int start = 0;
    for (int key = 1; key < newest.length; key++) {
      if (newest[key] != newest[start]) {
        if (newest[start] != 0) {
          runs.add(deletion(start, key, newest[start]));
        }
        start = key;
      }
    }
    return runs;
  }

  private static Deletion deletion(int start, int end, long timestamp) {
    return new Deletion(new Span(new byte[] {(byte) start}, new byte[] {(byte) end}), timestamp);
  }
}
