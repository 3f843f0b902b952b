package io.ringsql.server.csv;

import io.ringsql.storage.error.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;

/** A file that can be read more than once, and its name for messages. */
public record CsvSource(String name, Opener opener) {
  private static final int BUFFER_BYTES = 1 << 16;

  /** Opens the file's bytes, from their start. */
  public interface Opener {
    InputStream open() throws IOException;
  }

  /** Returns a file on disk, which is compressed if its name ends in {@code .gz}. */
  public static CsvSource of(Path file) {
    if (!Files.exists(file)) {
      throw SqlState.IO_ERROR.error("%s does not exist", file);
    } else if (!Files.isRegularFile(file)) {
      throw SqlState.IO_ERROR.error("%s is not a regular file, and so cannot be read twice", file);
    }
    boolean compressed = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    return new CsvSource(
        file.toString(), () -> compressed ? unzip(file) : Files.newInputStream(file));
  }

  private static InputStream unzip(Path file) throws IOException {
    InputStream bytes = Files.newInputStream(file);
    try {
      return new GZIPInputStream(bytes, BUFFER_BYTES);
    } catch (IOException notGzip) {
      bytes.close();
      throw notGzip;
    }
  }
}
