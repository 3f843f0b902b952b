package io.ringsql.tools.csv;

import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVRecord;

/** Keeps what the parser has lately read, since it does not tell how a field was quoted. */
final class RecentText extends Reader {
  private static final int SLACK = 1 << 16;

  private final Reader in;
  private final StringBuilder text = new StringBuilder();
  private final Pattern field;
  private long forgotten;
  private int start;

  /** A record's fields with their quotes, and whether it ends with CRLF. */
  record RawRecord(List<String> fields, boolean crlf) {}

  RecentText(Reader in, char delimiter) {
    this.in = in;
    String separator = "\\x{" + Integer.toHexString(delimiter) + "}";
    String spaces = "[\\p{javaWhitespace}&&[^\r\n" + separator + "]]*+";
    this.field =
        Pattern.compile(
            spaces
                + "(\"(?:[^\"]++|\"\")*+\"|[^\r\n"
                + separator
                + "]*+)"
                + spaces
                + separator
                + "?");
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    int count = in.read(into, offset, length);
    text.append(into, offset, Math.max(count, 0));
    return count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  /** Moves to the record that the parser has just read. */
  void moveTo(CSVRecord latest) {
    start = (int) (latest.getCharacterPosition() - forgotten);
    if (start > SLACK) {
      text.delete(0, start);
      forgotten += start;
      start = 0;
    }
  }

  /** Returns the latest record, which has this many fields, as it is written. */
  RawRecord raw(int size) {
    List<String> fields = new ArrayList<>(size);
    Matcher next = field.matcher(text);
    int end = start;
    while (fields.size() < size && next.region(end, text.length()).lookingAt()) {
      fields.add(next.group(1).stripTrailing());
      end = next.end();
    }
    return new RawRecord(fields, end < text.length() && text.charAt(end) == '\r');
  }

  /** Says whether the latest record, or the one that the parser is in, has these characters. */
  boolean contains(String part) {
    return text.indexOf(part, start) >= 0;
  }
}
