package io.ringsql.storage.key;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class TokenRangeTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7, 256})
  void piecesTileTheRing(int count) {
    List<TokenRange> pieces = TokenRange.ALL.split(count);

    assertThat(pieces).hasSize(count);
    long reached = Long.MIN_VALUE;
    for (TokenRange piece : pieces) {
      assertThat(piece.after()).isEqualTo(reached);
      reached = piece.last();
    }
    assertThat(reached).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void narrowRangeStaysWhole() {
    assertThat(new TokenRange(0, 3).split(8)).containsExactly(new TokenRange(0, 3));
  }

  @Test
  void rangesThatTouchShareNoToken() {
    assertThat(new TokenRange(0, 5).intersection(new TokenRange(5, 9))).isEmpty();
    assertThat(new TokenRange(0, 5).intersection(new TokenRange(4, 9)))
        .contains(new TokenRange(4, 5));
  }
}
