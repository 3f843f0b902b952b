package io.ringsql.server.postgres.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.server.postgres.value.Utf8Text;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the text and CSV forms of COPY. Fields lose their quotes and escapes in place. */
final class LineRecords extends RecordReader {
  private enum LineBreak {
    LF,
    CR,
    CRLF
  }

  private final List<String> names;
  private final CopyOptions options;
  private final boolean isCsv;
  private final byte delimiter;
  private final byte quote;
  private final byte escape;
  private final byte[] nullText;
  private final boolean[] forceNull;
  private final boolean[] forceNotNull;

  private boolean expectsHeader;
  private @Nullable LineBreak firstBreak;
  private long nextLine = 1;

  // How far the search for this record's end has got, so that no byte is searched twice.
  private int searched;
  private boolean inQuotes;
  private int innerLines;

  /** Where the unescaped field that was just read ends. */
  private int written;

  LineRecords(List<String> names, CopyOptions options, MemoryAccount memory) {
    super(names.size(), memory);
    this.names = names;
    this.options = options;
    this.isCsv = options.form() == CopyOptions.Form.CSV;
    this.delimiter = options.delimiter();
    this.quote = options.quote();
    this.escape = isCsv ? options.escape() : (byte) '\\';
    this.nullText = options.nullText().getBytes(UTF_8);
    this.forceNull = options.forced("force_null", names);
    this.forceNotNull = options.forced("force_not_null", names);
    this.expectsHeader = options.header() != CopyOptions.Header.NONE;
  }

  @Override
  boolean next(boolean isLast) {
    while (!ended && start < end) {
      line = nextLine;
      int from = start;
      int to = takeLine(isLast);
      if (to < 0) {
        return false;
      } else if (to - from == 2 && bytes[from] == '\\' && bytes[from + 1] == '.') {
        ended = true;
      } else if (!expectsHeader) {
        split(from, to);
        return true;
      } else {
        if (options.header() == CopyOptions.Header.MATCH) {
          split(from, to);
          matchHeader();
        }
        expectsHeader = false;
      }
    }
    // As in PostgreSQL, what follows the mark is not read.
    start = end;
    return false;
  }

  /** Moves past a record, and returns where its text ends, or -1 if more input must come first. */
  private int takeLine(boolean isLast) {
    int i = start + searched;
    for (; i < end; i++) {
      byte c = bytes[i];
      boolean escapes = c == escape && (!isCsv || (inQuotes && escape != quote));
      if (i + 1 == end && !isLast && (escapes || c == '\r')) {
        // Its meaning depends on the next byte.
        break;
      } else if (escapes
          && i + 1 < end
          && (!isCsv || bytes[i + 1] == quote || bytes[i + 1] == escape)) {
        i++;
      } else if (isCsv && c == quote) {
        inQuotes = !inQuotes;
      } else if (inQuotes) {
        innerLines += c == (firstBreak == LineBreak.CR ? '\r' : '\n') ? 1 : 0;
      } else if (c == '\n') {
        return endLine(i, LineBreak.LF);
      } else if (c == '\r') {
        return endLine(i, i + 1 < end && bytes[i + 1] == '\n' ? LineBreak.CRLF : LineBreak.CR);
      }
    }
    searched = i - start;
    if (isLast && inQuotes) {
      throw malformed("A quote is never closed");
    }
    return isLast ? endLine(end, null) : -1;
  }

  /** Breaks of two kinds mean that one is inside a value, which would be read as two rows. */
  private int endLine(int at, @Nullable LineBreak found) {
    if (firstBreak == null) {
      firstBreak = found;
    } else if (found != null
        && found != firstBreak
        && !(at - start == 2 && bytes[start] == '\\' && bytes[start + 1] == '.')) {
      throw malformed(
          "The line ends with "
              + found
              + ", but the first one with "
              + firstBreak
              + ". A line break in a value must be "
              + (isCsv ? "in quotes" : "written as \\r or \\n"));
    }
    start = Math.min(end, at + (found == LineBreak.CRLF ? 2 : 1));
    nextLine += 1 + innerLines;
    innerLines = 0;
    searched = 0;
    return at;
  }

  private void split(int from, int to) {
    int position = from;
    for (int column = 0; column < columns(); column++) {
      if (position > to) {
        throw malformed("The line has no value for column '" + names.get(column) + "'");
      }
      position = (isCsv ? csvField(column, position, to) : textField(column, position, to)) + 1;
    }
    if (position <= to) {
      throw malformed("The line has more values than the " + columns() + " columns");
    }
  }

  /** Returns where the field ends in the input. */
  private int csvField(int column, int from, int to) {
    boolean quoted = false;
    boolean open = false;
    written = from;
    int i = from;
    for (; i < to && (open || bytes[i] != delimiter); i++) {
      byte c = bytes[i];
      if (open && c == escape && i + 1 < to && (bytes[i + 1] == quote || bytes[i + 1] == escape)) {
        bytes[written++] = bytes[++i];
      } else if (c == quote) {
        quoted = true;
        open = !open;
      } else {
        bytes[written++] = c;
      }
    }
    boolean mayBeNull = quoted ? forceNull[column] : !forceNotNull[column];
    setField(column, mayBeNull && !expectsHeader && isNullText(from, written) ? -1 : from, written);
    return i;
  }

  private int textField(int column, int from, int to) {
    boolean hasEscape = false;
    int last = from;
    for (; last < to && bytes[last] != delimiter; last++) {
      if (bytes[last] == '\\') {
        hasEscape = true;
        last = Math.min(last + 1, to - 1);
      }
    }
    if (isNullText(from, last)) {
      setField(column, -1, -1);
    } else {
      setField(column, from, hasEscape ? unescape(from, last) : last);
    }
    return last;
  }

  private int unescape(int from, int to) {
    written = from;
    int i = from;
    while (i < to) {
      byte c = bytes[i++];
      if (c != '\\') {
        bytes[written++] = c;
      } else if (i == to) {
        throw malformed("The input ends with a backslash");
      } else if (bytes[i] == '.') {
        throw malformed("The mark \\. ends the rows, so it must be alone on its line");
      } else if (Character.digit(bytes[i], 8) >= 0) {
        i = takeCode(i, Math.min(to, i + 3), 8);
      } else if (bytes[i] == 'x' && i + 1 < to && Character.digit(bytes[i + 1], 16) >= 0) {
        i = takeCode(i + 1, Math.min(to, i + 3), 16);
      } else {
        int control = LineWriter.CONTROL_LETTERS.indexOf(bytes[i]);
        bytes[written++] = control < 0 ? bytes[i] : (byte) ('\b' + control);
        i++;
      }
    }
    return written;
  }

  private int takeCode(int from, int to, int radix) {
    int code = 0;
    int i = from;
    for (; i < to && Character.digit(bytes[i], radix) >= 0; i++) {
      code = code * radix + Character.digit(bytes[i], radix);
    }
    bytes[written++] = (byte) code;
    return i;
  }

  private boolean isNullText(int from, int to) {
    return to - from == nullText.length
        && Arrays.equals(bytes, from, to, nullText, 0, nullText.length);
  }

  private void matchHeader() {
    for (int column = 0; column < columns(); column++) {
      ByteBuf field = field(column);
      String found = field == null ? null : Utf8Text.read(field);
      if (!names.get(column).equals(found)) {
        throw malformed(
            "The header has "
                + ValueText.excerpt(found)
                + " in place of '"
                + names.get(column)
                + "'");
      }
    }
  }

  private static RingSqlException malformed(String fault) {
    return SqlState.BAD_COPY_FORMAT.error("%s", fault);
  }
}
