package io.ringsql.storage.local.format;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The keys from {@code start} up to, but without, {@code end}. Its arrays are never changed. */
public final class Span {
  private final byte[] start;
  private final byte[] end;

  public Span(byte[] start, byte[] end) {
    this.start = start;
    this.end = end;
  }

  public static Span startingWith(byte[] prefix) {
    return new Span(prefix, Keys.after(prefix));
  }

  public byte[] start() {
    return start;
  }

  public byte[] end() {
    return end;
  }

  public boolean isEmpty() {
    return Keys.compare(start, end) >= 0;
  }

  public boolean contains(byte[] key) {
    return Keys.compare(start, key) <= 0 && Keys.compare(key, end) < 0;
  }

  public boolean covers(Span other) {
    return Keys.compare(start, other.start) <= 0 && Keys.compare(other.end, end) <= 0;
  }

  /** Returns the part at or above {@code key}, which may be empty. */
  public Span from(byte[] key) {
    return Keys.compare(key, start) > 0 ? new Span(key, end) : this;
  }

  /** Returns the part below {@code key}, which may be empty. */
  public Span until(byte[] key) {
    return Keys.compare(key, end) < 0 ? new Span(start, key) : this;
  }

  public Span intersection(Span other) {
    return from(other.start).until(other.end);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Span that
        && Arrays.equals(start, that.start)
        && Arrays.equals(end, that.end);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(start) + Arrays.hashCode(end);
  }

  @Override
  public String toString() {
    return "[" + HexFormat.of().formatHex(start) + ", " + HexFormat.of().formatHex(end) + ")";
  }
}
