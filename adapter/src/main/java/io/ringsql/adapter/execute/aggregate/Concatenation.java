package io.ringsql.adapter.execute.aggregate;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.type.Bytes;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** LISTAGG and STRING_AGG. The separator before a value comes from that value's row. */
final class Concatenation implements Accumulator {
  private static final String DEFAULT_SEPARATOR = ",";

  /** Two bytes a char, times three: twice for a builder that doubles, and once for the result. */
  static final int BYTES_PER_CHAR = 6;

  private final int[] arguments;
  private final boolean binary;
  private final MemoryAccount memory;
  private final ZoneId zone;

  /** For binary strings, each char stands for one byte. */
  private @Nullable StringBuilder text;

  Concatenation(int[] arguments, boolean binary, MemoryAccount memory, ZoneId zone) {
    this.zone = zone;
    this.arguments = arguments;
    this.binary = binary;
    this.memory = memory;
  }

  @Override
  public void add(@Nullable Object[] row) {
    Object value = row[arguments[0]];
    if (value == null) {
      return;
    }
    if (text == null) {
      memory.reserveValue("");
      text = new StringBuilder(0);
    } else {
      append(text, arguments.length > 1 ? row[arguments[1]] : DEFAULT_SEPARATOR);
    }
    append(text, value);
  }

  private void append(StringBuilder to, @Nullable Object value) {
    if (value == null) {
      return;
    }
    String piece =
        binary && value instanceof Bytes bytes
            ? new String(bytes.toArray(), ISO_8859_1)
            : ValueText.format(value, zone);
    memory.reserve((long) BYTES_PER_CHAR * piece.length());
    to.append(piece);
  }

  @Override
  public @Nullable Object result() {
    if (text == null) {
      return null;
    }
    return binary ? Bytes.copyOf(text.toString().getBytes(ISO_8859_1)) : text.toString();
  }
}
