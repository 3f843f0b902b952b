package io.ringsql.storage.local.files;

import java.util.zip.CRC32C;

/** CRC-32C as RocksDB stores it: rotated and offset, so that zeros are not their own checksum. */
final class Crc {
  private static final int ROTATION = 15;
  private static final int OFFSET = 0xa282ead8;

  private Crc() {}

  static int of(byte[] bytes, int from, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, from, length);
    return Integer.rotateRight((int) crc.getValue(), ROTATION) + OFFSET;
  }
}
