package io.ringsql.server.postgres;

import io.ringsql.storage.error.SqlState;

/** Which of some values are binary rather than text. One format may stand for all. */
final class Formats {
  static final Formats TEXT = new Formats(new boolean[] {false});
  static final Formats BINARY = new Formats(new boolean[] {true});

  private final boolean[] binary;

  private Formats(boolean[] binary) {
    this.binary = binary;
  }

  static Formats read(FrontendMessage message) {
    boolean[] binary = new boolean[message.readShort()];
    for (int i = 0; i < binary.length; i++) {
      int code = message.readShort();
      if (code > 1) {
        throw SqlState.INVALID_ARGUMENT.error("%d is not a format code. Use 0 or 1", code);
      }
      binary[i] = code == 1;
    }
    return binary.length == 0 ? TEXT : new Formats(binary);
  }

  void checkCovers(int count, String what) {
    if (binary.length > 1 && binary.length != count) {
      throw SqlState.PROTOCOL_VIOLATION.error(
          "Bind has %d formats for %d %s", binary.length, count, what);
    }
  }

  boolean isBinary(int index) {
    return binary[binary.length == 1 ? 0 : index];
  }
}
