package io.ringsql.server.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.Iterator;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** One pass over a file's records. An empty field is null, and rows with no values are skipped. */
final class CsvRecords implements AutoCloseable {
  /** This quote mode is what makes the parser tell {@code ""} from an empty field. */
  private static final CSVFormat FORMAT =
      CSVFormat.RFC4180
          .builder()
          .setIgnoreSurroundingSpaces(true)
          .setQuoteMode(QuoteMode.ALL_NON_NULL)
          .get();

  private final CsvSource source;
  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private long line;

  CsvRecords(CsvSource source) {
    this.source = source;
    try {
      InputStream bytes = BOMInputStream.builder().setInputStream(source.opener().open()).get();
      this.parser = FORMAT.parse(new InputStreamReader(bytes, UTF_8.newDecoder()));
    } catch (IOException e) {
      throw unreadable(e);
    }
    this.records = parser.iterator();
  }

  /** Returns the next record's fields, or null at the end. */
  @Nullable String @Nullable [] next() {
    try {
      while (true) {
        line = parser.getCurrentLineNumber() + 1;
        if (!records.hasNext()) {
          return null;
        }
        @Nullable String[] fields = records.next().values();
        if (!isBlank(fields)) {
          return fields;
        }
      }
    } catch (UncheckedIOException e) {
      throw unreadable(requireNonNull(e.getCause()));
    }
  }

  /** Returns the line on which the latest record starts. */
  long line() {
    return line;
  }

  /** Names the latest record's place, for a message. */
  String place() {
    return source.name() + ", line " + line;
  }

  @Override
  public void close() {
    try {
      parser.close();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private static boolean isBlank(@Nullable String[] fields) {
    for (String field : fields) {
      if (field != null) {
        return false;
      }
    }
    return true;
  }

  private RingSqlException unreadable(IOException cause) {
    if (cause instanceof CharacterCodingException) {
      return SqlState.INVALID_DATA.error(
          cause, "%s is not UTF-8 text: save it as UTF-8", source.name());
    } else if (cause instanceof CSVException) {
      return SqlState.INVALID_DATA.error(
          cause,
          "%s: a quoted field is not closed, or is followed by something other than a comma",
          place());
    }
    return SqlState.IO_ERROR.error(cause, "Cannot read %s: %s", source.name(), cause);
  }
}
