package io.ringsql.adapter.execute.join;

import io.ringsql.storage.vector.Positions;
import java.util.Arrays;

/** A growing list of pairs of a streamed row's position and a held row's number. */
final class Pairs {
  private int[] streamed;
  private int[] held;
  private int size;

  Pairs(int expected) {
    this(new int[expected], new int[expected], 0);
  }

  private Pairs(int[] streamed, int[] held, int size) {
    this.streamed = streamed;
    this.held = held;
    this.size = size;
  }

  int size() {
    return size;
  }

  void add(int streamedRow, int heldRow) {
    if (size == streamed.length) {
      streamed = Arrays.copyOf(streamed, 2 * size + 1);
      held = Arrays.copyOf(held, streamed.length);
    }
    streamed[size] = streamedRow;
    held[size++] = heldRow;
  }

  int streamed(int pair) {
    return streamed[pair];
  }

  int held(int pair) {
    return held[pair];
  }

  /** No pair may be added after this. */
  int[] streamed() {
    streamed = Positions.first(streamed, size);
    return streamed;
  }

  /** No pair may be added after this. */
  int[] held() {
    held = Positions.first(held, size);
    return held;
  }

  Pairs select(int[] pairs) {
    return new Pairs(
        Positions.select(streamed, pairs), Positions.select(held, pairs), pairs.length);
  }
}
