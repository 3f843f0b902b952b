package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.BOOLEAN;
import static io.ringsql.adapter.type.function.Type.TEXT;

import com.google.common.base.CharMatcher;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A LIKE pattern. Matching only ever returns to the last {@code %}, so it cannot blow up. */
public final class LikePattern {
  /** What a pattern without an ESCAPE clause has. */
  public static final String DEFAULT_ESCAPE = "\\";

  private static final int ANY_ONE = -1;
  private static final int ANY_RUN = -2;
  private static final int MAX_PIECE = 64;

  /** Code points and wildcards. */
  private final int[] items;

  private final boolean ignoresCase;

  /** The texts between the {@code %} signs, if a plain search for each in turn is enough. */
  private final @Nullable List<String> pieces;

  private LikePattern(String pattern, String escape, boolean ignoresCase) {
    this.ignoresCase = ignoresCase;
    int escapeCharacter = escapeCharacter(escape);
    IntStream.Builder parsed = IntStream.builder();
    PrimitiveIterator.OfInt characters = pattern.codePoints().iterator();
    while (characters.hasNext()) {
      int c = characters.nextInt();
      if (c != escapeCharacter) {
        parsed.add(c == '%' ? ANY_RUN : c == '_' ? ANY_ONE : fold(c));
      } else if (characters.hasNext()) {
        parsed.add(fold(characters.nextInt()));
      } else {
        throw SqlState.INVALID_ESCAPE.error(
            "The pattern %s ends with its escape character", ValueText.excerpt(pattern));
      }
    }
    this.items = parsed.build().toArray();
    this.pieces = ignoresCase ? null : piecesOf(items);
  }

  /** A long piece is left to the loop, which can be cancelled, and so is half a surrogate pair. */
  private static @Nullable List<String> piecesOf(int[] items) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= items.length; i++) {
      if (i == items.length || items[i] == ANY_RUN) {
        pieces.add(new String(items, start, i - start));
        start = i + 1;
      } else if (items[i] == ANY_ONE
          || i - start > MAX_PIECE
          || Character.getType(items[i]) == Character.SURROGATE) {
        return null;
      }
    }
    return pieces;
  }

  static void define(LibraryBuilder library) {
    define(
        library,
        "LIKE",
        new PatternCache<>((pattern, escape) -> new LikePattern(pattern, escape, false)));
    define(
        library,
        "ILIKE",
        new PatternCache<>((pattern, escape) -> new LikePattern(pattern, escape, true)));
  }

  private static void define(
      LibraryBuilder library, String name, PatternCache<LikePattern> patterns) {
    FixedOverload.Body body =
        (values, execution) ->
            patterns
                .get(
                    TEXT.cast(values[1]), values.length > 2 ? TEXT.cast(values[2]) : DEFAULT_ESCAPE)
                .matches(TEXT.cast(values[0]), execution.cancellation());
    library.add(name, List.of(TEXT, TEXT), BOOLEAN, body);
    library.add(name, List.of(TEXT, TEXT, TEXT), BOOLEAN, body);
  }

  /** Returns the one text that a LIKE pattern matches, or null if it has a wildcard. */
  public static @Nullable String onlyMatch(String pattern, String escape) {
    int[] items = new LikePattern(pattern, escape, false).items;
    return Arrays.stream(items).allMatch(item -> item >= 0)
        ? new String(items, 0, items.length)
        : null;
  }

  /**
   * Matches as {@code DatabaseMetaData} does: null matches every name, and a final backslash is
   * itself.
   */
  public static boolean matchesName(@Nullable String pattern, String name) {
    if (pattern == null) {
      return true;
    }
    boolean endsInEscape =
        (pattern.length() - CharMatcher.is('\\').trimTrailingFrom(pattern).length()) % 2 == 1;
    return new LikePattern(endsInEscape ? pattern + DEFAULT_ESCAPE : pattern, DEFAULT_ESCAPE, false)
        .matches(name, new Cancellation());
  }

  /** Returns the code point of an ESCAPE clause, or a negative number if it is empty. */
  static int escapeCharacter(String escape) {
    if (escape.codePointCount(0, escape.length()) > 1) {
      throw SqlState.INVALID_ESCAPE.error(
          "ESCAPE takes one character, not %s", ValueText.excerpt(escape));
    }
    return escape.isEmpty() ? -1 : escape.codePointAt(0);
  }

  private boolean matches(String text, Cancellation cancellation) {
    return pieces == null ? matchesItems(text, cancellation) : matchesPieces(text, pieces);
  }

  private static boolean matchesPieces(String text, List<String> pieces) {
    int last = pieces.size() - 1;
    if (last == 0 || !text.startsWith(pieces.get(0))) {
      return last == 0 && text.equals(pieces.get(0));
    }
    int position = pieces.get(0).length();
    for (int i = 1; i < last; i++) {
      int found = text.indexOf(pieces.get(i), position);
      if (found < 0) {
        return false;
      }
      position = found + pieces.get(i).length();
    }
    return text.length() - pieces.get(last).length() >= position && text.endsWith(pieces.get(last));
  }

  private boolean matchesItems(String text, Cancellation cancellation) {
    int item = 0;
    int position = 0;
    int retryItem = -1;
    int retryPosition = 0;
    while (position < text.length()) {
      int c = text.codePointAt(position);
      if (item < items.length && items[item] == ANY_RUN) {
        retryItem = ++item;
        retryPosition = position;
        if (item == items.length) {
          return true;
        }
      } else if (item < items.length && (items[item] == ANY_ONE || items[item] == fold(c))) {
        item++;
        position += Character.charCount(c);
      } else if (retryItem < 0) {
        return false;
      } else {
        cancellation.check();
        retryPosition += Character.charCount(text.codePointAt(retryPosition));
        position = retryPosition;
        item = retryItem;
      }
    }
    while (item < items.length && items[item] == ANY_RUN) {
      item++;
    }
    return item == items.length;
  }

  private int fold(int c) {
    return ignoresCase ? Character.toLowerCase(c) : c;
  }
}
