package io.ringsql.storage.node.handoff;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.ring.protocol.Request;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Some hints for one member, which are delivered and deleted together. A header holds the format
 * and the number of hints. Each hint follows as its checksum, its length, its epoch and its
 * entries.
 */
final class HintFile {
  static final int HEADER_BYTES = 1 + Integer.BYTES;

  private static final int FORMAT = 1;
  private static final int FRAME_BYTES = 2 * Integer.BYTES;

  /** One file makes one round of delivery, and is in memory whole meanwhile. */
  private static final int FULL_BYTES = 512 << 10;

  private final Path path;

  /** A file of an earlier run may end in a torn hint, after which no other could be found. */
  private final boolean takesMore;

  private int count;
  private long bytes;

  private HintFile(Path path, boolean takesMore, int count, long bytes) {
    this.path = path;
    this.takesMore = takesMore;
    this.count = count;
    this.bytes = bytes;
  }

  /** Returns a file that its first {@link #append} creates. */
  static HintFile empty(Path path) {
    return new HintFile(path, true, 0, 0);
  }

  /** Takes up a file of an earlier run, reading only its header. */
  static HintFile recover(Path path) throws IOException {
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
    try (InputStream in = Files.newInputStream(path)) {
      in.readNBytes(header.array(), 0, HEADER_BYTES);
    }
    long size = Files.size(path);
    // The header has no checksum, so its count is believed only as far as the file has room.
    int count = (int) Math.min(Math.max(0, header.getInt(1)), size / FRAME_BYTES);
    return new HintFile(path, false, count, size);
  }

  /** Returns a hint as it is stored. */
  static byte[] encode(Request.ReplicaWrite write) {
    Encoder out = new Encoder().writeLong(0).writeVarLong(write.epoch());
    byte[] hint = out.writeRaw(write.entries()).toArray();
    ByteBuffer frame = ByteBuffer.wrap(hint).putInt(Integer.BYTES, hint.length - FRAME_BYTES);
    frame.putInt(0, checksum(hint, 0, hint.length));
    return hint;
  }

  int count() {
    return count;
  }

  long bytes() {
    return bytes;
  }

  /** Says whether a hint fits after {@code unwritten} more bytes. A first one always does. */
  boolean hasRoomFor(long unwritten, int length) {
    long used = bytes + unwritten;
    return takesMore && (used == 0 || used + length <= FULL_BYTES);
  }

  /** Adds hints from {@link #encode}, all or none. */
  void append(List<byte[]> hints) throws IOException {
    Encoder joined = new Encoder();
    hints.forEach(joined::writeRaw);
    long start = Math.max(bytes, HEADER_BYTES);
    ByteBuffer header =
        ByteBuffer.allocate(HEADER_BYTES).put((byte) FORMAT).putInt(count + hints.size());
    try (FileChannel file = FileChannel.open(path, CREATE, WRITE)) {
      try {
        write(file, joined.toArray(), start);
        write(file, header.array(), 0);
      } catch (IOException e) {
        file.truncate(bytes);
        throw e;
      }
    }
    count += hints.size();
    bytes = start + joined.size();
  }

  /** Returns the hints before the first that is torn, merged. */
  List<Request.Hint> read() throws IOException {
    byte[] stored = Files.readAllBytes(path);
    // A header that never reached the disk reads as zeros.
    if (stored.length > 0 && Byte.toUnsignedInt(stored[0]) > FORMAT) {
      throw new IOException(path + " is damaged, or of a newer format");
    }
    ByteBuffer frames = ByteBuffer.wrap(stored);
    HintMerger merger = new HintMerger();
    for (int start = HEADER_BYTES; stored.length - start >= FRAME_BYTES; ) {
      int length = frames.getInt(start + Integer.BYTES);
      int body = start + FRAME_BYTES;
      if (length <= 0
          || length > stored.length - body
          || frames.getInt(start) != checksum(stored, start, body + length)) {
        break;
      }
      start = body + length;
      Decoder in = new Decoder(Arrays.copyOfRange(stored, body, start));
      merger.add(in.readVarLong(), Update.decode(in.readRaw(in.remaining()).toArray()));
    }
    return merger.merged();
  }

  void delete() throws IOException {
    Files.deleteIfExists(path);
  }

  private static void write(FileChannel file, byte[] bytes, long position) throws IOException {
    ByteBuffer rest = ByteBuffer.wrap(bytes);
    while (rest.hasRemaining()) {
      file.write(rest, position + rest.position());
    }
  }

  /** Covers all of a hint that follows its checksum. */
  private static int checksum(byte[] bytes, int start, int end) {
    CRC32C sum = new CRC32C();
    sum.update(bytes, start + Integer.BYTES, end - start - Integer.BYTES);
    return (int) sum.getValue();
  }
}
