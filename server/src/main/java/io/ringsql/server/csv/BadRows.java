package io.ringsql.server.csv;

import static java.util.Objects.requireNonNull;

import io.ringsql.server.output.Console;
import io.ringsql.server.output.FormulaText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;

/** Saves bad rows under their header, so that once mended they load with the same options. */
final class BadRows implements AutoCloseable {
  private static final int MOST_REASONS = 10;

  private final @Nullable Path path;
  private final Charset encoding;
  private final Header header;
  private final CSVFormat format;
  private final List<String> reasons = new ArrayList<>();
  private @Nullable Writer out;
  private long count;
  private boolean kept;

  BadRows(ImportOptions options, Header header) {
    this.path = options.skipBad();
    this.encoding = options.dialect().encoding();
    this.header = header;
    this.format = CsvFile.format(header.delimiter());
  }

  /** An existing file may be the input, or hold rows that are half mended. */
  static void checkUnused(@Nullable Path path) {
    if (path != null && Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      throw SqlState.IO_ERROR.error("%s already exists: give --skip-bad a new file", path);
    }
  }

  /** Saves a row, or throws what is wrong with it if rows are not to be skipped. */
  void add(Fields fields, RingSqlException reason) {
    if (path == null) {
      throw reason;
    }
    try {
      if (out == null) {
        OutputStream bytes = Files.newOutputStream(path, StandardOpenOption.CREATE_NEW);
        out =
            new BufferedWriter(
                new OutputStreamWriter(
                    CsvSource.isCompressed(path.toString()) ? new GZIPOutputStream(bytes) : bytes,
                    encoding));
        format.printRecord(out, header.names().stream().map(FormulaText::escape).toArray());
      }
      format.printRecord(out, Stream.of(fields.values()).map(BadRows::inert).toArray());
    } catch (IOException e) {
      throw unwritable(e);
    }
    if (count++ < MOST_REASONS) {
      reasons.add(String.valueOf(reason.getMessage()));
    }
  }

  /** The file is likely to be mended in a spreadsheet, which must not run what it holds. */
  private static @Nullable String inert(@Nullable String field) {
    return field == null
            || NumberFields.looksLikeNumber(FieldReader.trim(field))
            || field.equals("-Infinity")
        ? field
        : FormulaText.escape(FormulaText.unescape(field));
  }

  /** Completes the file, which is otherwise removed, and says what is in it. */
  void keep(Console console) {
    if (out == null) {
      return;
    }
    try {
      out.close();
    } catch (IOException e) {
      throw unwritable(e);
    }
    kept = true;
    reasons.forEach(console::remark);
    console.remark(
        "Skipped "
            + Console.rows(count)
            + ", saved in "
            + path
            + (count > MOST_REASONS ? ". The first " + MOST_REASONS + " are explained above" : ""));
  }

  @Override
  public void close() {
    if (out != null && !kept) {
      try {
        try {
          out.close();
        } finally {
          Files.deleteIfExists(requireNonNull(path));
        }
      } catch (IOException e) {
        throw unwritable(e);
      }
    }
  }

  private RingSqlException unwritable(IOException cause) {
    return SqlState.IO_ERROR.error(cause, "Cannot write %s: %s", path, cause);
  }
}
