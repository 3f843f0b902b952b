package io.ringsql.tools.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.Suppliers;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.UncheckedFilterWriter;
import org.jspecify.annotations.Nullable;

/**
 * A file that gets a whole result or stays as it was. Rows go to a draft beside it, which takes its
 * name only when the last of them is on disk.
 */
public final class ResultFile implements AutoCloseable {
  private static final String GZIP = ".gz";
  private static final int BUFFER_BYTES = 1 << 16;

  private final Path file;
  private final Format format;
  private final boolean compressed;
  private final Path draft;

  private ResultFile(Path file, Format format, boolean compressed) {
    this.file = file;
    this.format = format;
    this.compressed = compressed;
    this.draft = file.resolveSibling(".ringsql-" + UUID.randomUUID() + ".part");
  }

  /** Checks that {@code file} can be written. Its name gives the format, if none is chosen. */
  public static ResultFile open(Path file, @Nullable Format chosen) {
    boolean exists = Files.exists(file);
    if (exists && !Files.isRegularFile(file)) {
      throw SqlState.IO_ERROR.error("Cannot write %s: it is not a regular file", file);
    }
    String name = file.toString().toLowerCase(Locale.ROOT);
    boolean compressed = name.endsWith(GZIP);
    Format format =
        chosen != null ? chosen : formatOf(compressed ? FilenameUtils.removeExtension(name) : name);
    if (compressed && format == Format.PARQUET) {
      throw SqlState.INVALID_ARGUMENT.error(
          "A Parquet file is compressed inside: leave .gz off its name");
    }
    try {
      if (exists && !Files.isWritable(file)) {
        throw new AccessDeniedException(file.toString());
      }
      // A link is written through, not replaced.
      ResultFile result = new ResultFile(exists ? file.toRealPath() : file, format, compressed);
      result.createDraft(exists);
      return result;
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  /**
   * Saves all of {@code rows}, and returns how many there were. Only Parquet asks for the schema.
   */
  public long write(ResultSet rows, Supplier<Schema> schema) throws SQLException {
    try {
      if (format == Format.PARQUET) {
        long count = ParquetOutput.write(rows, Suppliers.memoize(schema::get), draft);
        publish();
        return count;
      }
      List<Heading> headings = Heading.of(rows.getMetaData());
      RowWriter writer;
      long count;
      try (Writer text = openDraft()) {
        // A PrintWriter would swallow a checked failure, such as that of a full disk.
        PrintWriter out = new PrintWriter(UncheckedFilterWriter.builder().setWriter(text).get());
        writer = format.writer(headings, out);
        count = format.write(rows, writer, new Console(out, out));
      }
      if (writer instanceof CsvWriter csv && csv.looksEscaped()) {
        publishWithQuotedHeader(headings);
      } else {
        publish();
      }
      return count;
    } catch (IOException e) {
      throw unwritable(file, e);
    } catch (UncheckedIOException e) {
      throw unwritable(file, e.getCause());
    }
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(draft);
  }

  private void createDraft(boolean replacing) throws IOException {
    // On Ctrl-C the process ends without reaching close().
    draft.toFile().deleteOnExit();
    Files.createFile(draft);
    PosixFileAttributeView old = Files.getFileAttributeView(file, PosixFileAttributeView.class);
    if (replacing && old != null) {
      Files.setPosixFilePermissions(draft, old.readAttributes().permissions());
    }
  }

  private Writer openDraft() throws IOException {
    OutputStream stored = Files.newOutputStream(draft, WRITE);
    OutputStream bytes = compressed ? new GZIPOutputStream(stored, BUFFER_BYTES) : stored;
    return new BufferedWriter(new OutputStreamWriter(bytes, UTF_8.newEncoder()));
  }

  private void publish() throws IOException {
    try (FileChannel channel = FileChannel.open(draft, WRITE)) {
      channel.force(/* metaData= */ true);
    }
    Files.move(draft, file, ATOMIC_MOVE);
  }

  /**
   * cqlsh and DSBulk quote no field needlessly, so a header in quotes tells import that the
   * backslashes below it are not their escapes.
   */
  private void publishWithQuotedHeader(List<Heading> headings) throws IOException {
    try (ResultFile copy = new ResultFile(file, format, compressed)) {
      copy.createDraft(Files.exists(file));
      try (InputStream stored = Files.newInputStream(draft);
          Reader in =
              new InputStreamReader(
                  compressed ? new GZIPInputStream(stored, BUFFER_BYTES) : stored, UTF_8);
          Writer out = copy.openDraft()) {
        IOUtils.skipFully(in, CsvWriter.header(headings, false).length());
        out.write(CsvWriter.header(headings, true));
        in.transferTo(out);
      }
      copy.publish();
    }
  }

  private static Format formatOf(String name) {
    return switch (FilenameUtils.getExtension(name)) {
      case "csv" -> Format.CSV;
      case "jsonl", "ndjson" -> Format.JSONL;
      case "json" -> Format.JSON;
      case "parquet" -> Format.PARQUET;
      default ->
          throw SqlState.INVALID_ARGUMENT.error(
              "The file's name does not tell its format: end it with .csv, .jsonl or .parquet, or give --format");
    };
  }

  private static RingSqlException unwritable(Path file, @Nullable IOException cause) {
    String reason;
    if (cause instanceof NoSuchFileException) {
      reason = "its folder does not exist";
    } else if (cause instanceof AccessDeniedException) {
      reason = "permission is denied";
    } else {
      reason = String.valueOf(cause);
    }
    return SqlState.IO_ERROR.error("Cannot write %s: %s", file, reason);
  }
}
