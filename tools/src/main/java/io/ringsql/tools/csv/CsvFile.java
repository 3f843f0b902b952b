package io.ringsql.tools.csv;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;

/** One pass over the records below a file's header. Those with no values are skipped. */
final class CsvFile implements AutoCloseable {
  private static final int HEADER_WINDOW = 1 << 18;

  /** Room for the largest row that a store takes, with its blobs in hexadecimal. */
  private static final int MAX_RECORD_CHARACTERS = 20_000_000;

  private final CsvSource source;
  private final CsvDialect dialect;
  private final BoundedInputStream bytes;
  private final Header header;
  private final @Nullable AmbiguousText ambiguities;
  private final ReadAhead ahead;
  private @Nullable CsvRecord upcoming;

  // Only the thread that reads ahead uses these, and changes the ambiguities.
  private final RecentText recent;
  private final CSVParser parser;
  private final Iterator<CSVRecord> records;
  private long line;
  private long recordCharacters;
  private @Nullable CsvRecord latest;

  CsvFile(CsvSource source, CsvDialect dialect, KnownColumns known) {
    this.source = source;
    this.dialect = dialect;
    try {
      this.bytes = BoundedInputStream.builder().setInputStream(source.opener().get()).get();
    } catch (IOException e) {
      throw source.unreadable(e);
    }
    try {
      InputStream plain =
          CsvSource.isCompressed(source.name()) ? new GZIPInputStream(bytes, 1 << 16) : bytes;
      Reader text =
          new BufferedReader(new InputStreamReader(plain, dialect.encoding().newDecoder()));
      String start = peek(text);
      int mark = start.startsWith("\uFEFF") ? 1 : 0;
      this.header = Header.find(source.name(), start.substring(mark), dialect, known);
      text.skip((long) mark + header.offset());
      Producer producer = dialect.producer();
      char delimiter = header.delimiter();
      this.ambiguities =
          producer == Producer.UNSTATED ? new AmbiguousText(dialect, delimiter) : null;
      this.recent =
          new RecentText(
              producer.isTool() ? new EscapeReader(text, source.name(), producer, delimiter) : text,
              delimiter);
      this.parser = dialect.format(delimiter).parse(limited(recent));
      this.records = parser.iterator();
      if (header.inFile()) {
        read();
      }
      this.latest = read();
    } catch (IOException e) {
      closeInput();
      throw unreadable(e);
    } catch (RuntimeException e) {
      closeInput();
      throw e;
    }
    this.upcoming = latest;
    this.ahead = new ReadAhead(this::readOn, this::closeInput);
  }

  Header header() {
    return header;
  }

  /** Returns the next record, or null at the end. */
  @Nullable CsvRecord next() {
    CsvRecord current = upcoming;
    if (current != null) {
      upcoming = ahead.next();
    }
    return current;
  }

  /**
   * Says what keeps the latest record from being a row whatever the columns' types, if anything.
   */
  @Nullable String fault(CsvRecord fields) {
    String mismatch = fields.mismatch(header);
    if (mismatch != null) {
      return ambiguities != null && fields.mayEscapeQuote()
          ? mismatch + ambiguities.escapedQuoteAdvice()
          : mismatch;
    } else if (dialect.allRows()) {
      return null;
    } else if (fields.repeats(header)) {
      return (header.inFile() ? "this row repeats the header" : "this row looks like a header")
          + ". Remove it or, if it is data, give --all-rows";
    } else if (!dialect.producer().isTool()
        && (upcoming == null || upcoming.isLone())
        && fields.looksLikeFooter()) {
      // Notes may follow a total, or one another.
      return ValueText.excerpt(fields.label())
          + " looks like a total or a note. Remove it or, if it is data, give --all-rows";
    }
    return null;
  }

  /** Refuses text that, with all of the file read, may still stand for something else. */
  void checkSettled(List<String> key) {
    if (ambiguities != null) {
      ambiguities.checkSettled(
          this,
          index ->
              index < header.names().size()
                  && key.stream()
                      .anyMatch(column -> Header.isNameOf(column, header.names().get(index))));
    }
  }

  /** Names where the columns' names come from, for a message. */
  String headerPlace() {
    return header.inFile() ? place(header.line()) : "--columns";
  }

  /** Returns how much of the file has been read, from 0 to 1, or NaN if its size is unknown. */
  double fractionRead() {
    return source.size() == 0 ? Double.NaN : (double) bytes.getCount() / source.size();
  }

  /** Names a line, for a message. */
  String place(long number) {
    return source.name() + ", line " + number;
  }

  @Override
  public void close() {
    ahead.close();
  }

  private void closeInput() {
    try {
      bytes.close();
    } catch (IOException e) {
      throw source.unreadable(e);
    }
  }

  private @Nullable CsvRecord readOn() {
    latest = latest == null ? null : read();
    return latest;
  }

  private @Nullable CsvRecord read() {
    try {
      boolean afterGap = latest != null && latest.afterGap() && latest.isLone();
      for (; ; afterGap = true) {
        line = parser.getCurrentLineNumber() + header.line();
        recordCharacters = 0;
        if (!records.hasNext()) {
          return null;
        }
        CSVRecord next = records.next();
        recent.moveTo(next);
        if (ambiguities != null) {
          ambiguities.see(line, next.values(), recent);
        }
        CsvRecord fields = new CsvRecord(line, next.values(), afterGap);
        if (!isEmpty(fields)) {
          return fields;
        }
      }
    } catch (UncheckedIOException e) {
      throw unreadable(requireNonNull(e.getCause()));
    }
  }

  private boolean isEmpty(CsvRecord fields) {
    if (dialect.producer().isTool() && fields.values().length == 1 && header.names().size() > 1) {
      return Strings.nullToEmpty(fields.get(0)).isBlank();
    }
    // Where a word stands for NULL, the parser gives an empty field as empty text.
    return dialect.parsedNullWord() == null
        ? fields.label() == null
        : Stream.of(fields.values()).allMatch(""::equals);
  }

  private static String peek(Reader text) throws IOException {
    char[] start = new char[HEADER_WINDOW];
    text.mark(HEADER_WINDOW + 1);
    int length = IOUtils.read(text, start);
    text.reset();
    return new String(start, 0, length);
  }

  /** Keeps an unclosed quote from drawing the rest of the file into memory. */
  private Reader limited(Reader text) {
    return new ProxyReader(text) {
      @Override
      protected void afterRead(int count) {
        recordCharacters += count;
        if (recordCharacters > MAX_RECORD_CHARACTERS) {
          throw SqlState.LIMIT_EXCEEDED.error(
              "%s: a quoted field is not closed, or the row is over the limit of %,d characters%s",
              place(line), MAX_RECORD_CHARACTERS, escapedQuoteAdvice());
        }
      }
    };
  }

  private String escapedQuoteAdvice() {
    return ambiguities != null && recent.contains("\\\"") ? ambiguities.escapedQuoteAdvice() : "";
  }

  private RingSqlException unreadable(IOException cause) {
    if (cause instanceof CharacterCodingException) {
      return SqlState.INVALID_DATA.error(
          cause,
          "%s is not %s text. Name its encoding with --encoding, such as windows-1252 or UTF-16",
          source.name(),
          dialect.encoding());
    } else if (cause instanceof CSVException) {
      return SqlState.INVALID_DATA.error(
          cause,
          "%s: a quoted field is not closed, or has a quote in it that is not %s%s",
          place(line),
          dialect.producer().isTool() ? "escaped" : "doubled",
          escapedQuoteAdvice());
    }
    return source.unreadable(cause);
  }
}
