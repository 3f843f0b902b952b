package io.ringsql.server.postgres.value;

import io.netty.buffer.ByteBuf;

/** Writes whole numbers as ASCII, without making strings. */
final class Digits {
  private Digits() {}

  static void write(long number, ByteBuf out) {
    if (number < 0) {
      out.writeByte('-');
      if (number <= -10) {
        // The least number has no opposite, but all of it before its last digit has.
        write(-(number / 10), out);
      }
      out.writeByte('0' - (int) (number % 10));
    } else if (number < 10) {
      out.writeByte('0' + (int) number);
    } else if (number < 100) {
      out.writeShort(pair((int) number));
    } else if (number < 1000) {
      out.writeMedium(quad((int) number));
    } else if (number < 10_000) {
      out.writeInt(quad((int) number));
    } else {
      write(number / 10_000, out);
      out.writeInt(quad((int) (number % 10_000)));
    }
  }

  /** Returns the two digits of a number below 100, in the two low bytes. */
  static int pair(int number) {
    return 0x3030 | ((number / 10) << 8) | (number % 10);
  }

  /** Returns the four digits of a number below 10,000, one in each byte. */
  static int quad(int number) {
    return (pair(number / 100) << 16) | pair(number % 100);
  }
}
