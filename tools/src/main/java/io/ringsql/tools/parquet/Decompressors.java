package io.ringsql.tools.parquet;

import com.github.luben.zstd.Zstd;
import com.google.common.io.ByteStreams;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Decompresses pages. The library's own factory needs Hadoop for gzip. */
final class Decompressors implements CompressionCodecFactory {
  static final Set<CompressionCodecName> SUPPORTED =
      Set.of(
          CompressionCodecName.UNCOMPRESSED,
          CompressionCodecName.SNAPPY,
          CompressionCodecName.GZIP,
          CompressionCodecName.ZSTD,
          CompressionCodecName.LZ4_RAW);

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return new BytesInputDecompressor() {
      @Override
      public BytesInput decompress(BytesInput page, int size) throws IOException {
        // A page may have 100 MB, so it is copied as little as can be.
        if (codec == CompressionCodecName.UNCOMPRESSED) {
          return page;
        }
        byte[] stored = new byte[Math.toIntExact(page.size())];
        ByteStreams.readFully(page.toInputStream(), stored);
        return BytesInput.from(expand(codec, stored, size));
      }

      @Override
      public void decompress(ByteBuffer page, int pageSize, ByteBuffer out, int size)
          throws IOException {
        byte[] stored = new byte[pageSize];
        page.get(stored);
        out.put(expand(codec, stored, size));
      }

      @Override
      public void release() {}
    };
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    throw new UnsupportedOperationException("This factory is only for reading");
  }

  @Override
  public void release() {}

  private static byte[] expand(CompressionCodecName codec, byte[] stored, int size)
      throws IOException {
    if (codec == CompressionCodecName.UNCOMPRESSED) {
      return stored;
    }
    byte[] page = new byte[size];
    if (size == 0) {
      return page;
    }
    long length =
        switch (codec) {
          case SNAPPY ->
              new SnappyDecompressor().decompress(stored, 0, stored.length, page, 0, size);
          case LZ4_RAW -> new Lz4Decompressor().decompress(stored, 0, stored.length, page, 0, size);
          case ZSTD -> Zstd.decompress(page, stored);
          case GZIP -> gunzip(stored, page);
          default -> throw new IllegalArgumentException(codec.name());
        };
    if (length != size) {
      throw new IOException("a page does not have the length that it states");
    }
    return page;
  }

  /** Reads to the end, where the checksum is. */
  private static int gunzip(byte[] stored, byte[] page) throws IOException {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(stored))) {
      int length = in.readNBytes(page, 0, page.length);
      return in.read() < 0 ? length : length + 1;
    }
  }
}
