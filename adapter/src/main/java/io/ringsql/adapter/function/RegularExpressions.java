package io.ringsql.adapter.function;

import static io.ringsql.adapter.function.Type.BOOLEAN;
import static io.ringsql.adapter.function.Type.TEXT;

import io.ringsql.adapter.runtime.Cancellation;
import io.ringsql.adapter.runtime.Execution;
import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** SIMILAR TO and the POSIX-style operators, on Java's engine with a bound on its backtracking. */
final class RegularExpressions {
  private static final Pattern POSIX_CLASS = Pattern.compile("\\[:([a-z]+):]");
  private static final PatternCache<Pattern> POSIX =
      new PatternCache<>(RegularExpressions::compile);
  private static final PatternCache<Pattern> SIMILAR =
      new PatternCache<>((pattern, escape) -> compile(fromSimilar(pattern, escape), ""));

  private RegularExpressions() {}

  static void define(Definitions library) {
    FixedOverload.Body similar =
        (values, execution) ->
            run(
                SIMILAR.get(text(values, 1), text(values, 2)),
                text(values, 0),
                execution,
                Matcher::matches);
    library.add("SIMILAR_TO", List.of(TEXT, TEXT), BOOLEAN, similar);
    library.add("SIMILAR_TO", List.of(TEXT, TEXT, TEXT), BOOLEAN, similar);

    FixedOverload.Body finds =
        (values, execution) ->
            run(
                POSIX.get(text(values, 1), text(values, 2)),
                text(values, 0),
                execution,
                Matcher::find);
    library.add("REGEXP_LIKE", List.of(TEXT, TEXT), BOOLEAN, finds);
    library.add("REGEXP_LIKE", List.of(TEXT, TEXT, TEXT), BOOLEAN, finds);

    library.add(
        "REGEXP_SUBSTR",
        List.of(TEXT, TEXT),
        TEXT,
        (values, execution) -> extract(values, execution, 0));
    library.add(
        "SUBSTRING",
        List.of(TEXT, TEXT),
        TEXT,
        (values, execution) -> extract(values, execution, 1));
    library.add("REGEXP_REPLACE", List.of(TEXT, TEXT, TEXT), TEXT, RegularExpressions::replace);
    library.add(
        "REGEXP_REPLACE", List.of(TEXT, TEXT, TEXT, TEXT), TEXT, RegularExpressions::replace);
  }

  private static String text(Object[] values, int index) {
    return index < values.length ? TEXT.cast(values[index]) : "";
  }

  private static @Nullable Object extract(Object[] values, Execution execution, int group) {
    return run(
        POSIX.get(text(values, 1), ""),
        text(values, 0),
        execution,
        matcher -> matcher.find() ? matcher.group(Math.min(group, matcher.groupCount())) : null);
  }

  private static @Nullable Object replace(Object[] values, Execution execution) {
    String text = text(values, 0);
    String flags = text(values, 3);
    return run(
        POSIX.get(text(values, 1), flags.replace("g", "")),
        text,
        execution,
        matcher -> {
          StringBuilder result = new StringBuilder();
          int copied = 0;
          for (boolean more = true; more && matcher.find(); more = flags.contains("g")) {
            substitute(text(values, 2), matcher, result.append(text, copied, matcher.start()));
            copied = matcher.end();
          }
          return result.append(text, copied, text.length()).toString();
        });
  }

  /** In a replacement, {@code \1} is a group and {@code \&} is the whole match. */
  private static void substitute(String replacement, Matcher match, StringBuilder result) {
    for (int i = 0; i < replacement.length(); i++) {
      char c = replacement.charAt(i);
      int escaped =
          c == '\\' && i + 1 < replacement.length()
              ? "&123456789\\".indexOf(replacement.charAt(i + 1))
              : -1;
      if (escaped < 0 || replacement.charAt(++i) == '\\') {
        result.append(c);
      } else if (escaped <= match.groupCount() && match.group(escaped) != null) {
        result.append(match.group(escaped));
      }
      TextFunctions.checkSize(result.length());
    }
  }

  private static @Nullable Object run(
      Pattern pattern,
      String text,
      Execution execution,
      Function<Matcher, @Nullable Object> search) {
    try {
      return search.apply(pattern.matcher(new MeteredText(text, execution.cancellation())));
    } catch (StackOverflowError e) {
      throw tooComplex();
    }
  }

  private static Pattern compile(String pattern, String flags) {
    int options = Pattern.DOTALL | Pattern.UNIX_LINES | Pattern.UNICODE_CHARACTER_CLASS;
    for (int flag : flags.codePoints().toArray()) {
      options =
          switch (flag) {
            case 'i' -> options | Pattern.CASE_INSENSITIVE;
            case 'c' -> options & ~Pattern.CASE_INSENSITIVE;
            case 'm', 'n' -> (options | Pattern.MULTILINE) & ~Pattern.DOTALL;
            default ->
                throw SqlState.INVALID_ARGUMENT.error("Unknown regular expression flag '%c'", flag);
          };
    }
    try {
      return Pattern.compile(POSIX_CLASS.matcher(pattern).replaceAll("\\\\p{Is$1}"), options);
    } catch (PatternSyntaxException e) {
      throw SqlState.INVALID_ARGUMENT.error(
          e, "%s is not a valid pattern: %s", ValueText.excerpt(pattern), e.getDescription());
    }
  }

  private static String fromSimilar(String pattern, String escape) {
    int escapeCharacter = LikePattern.escapeCharacter(escape);
    StringBuilder regex = new StringBuilder();
    int brackets = 0;
    boolean escaped = false;
    for (int c : pattern.codePoints().toArray()) {
      if (!escaped && c == escapeCharacter) {
        escaped = true;
        continue;
      }
      if (escaped || c == '\\' || c == '&' || (brackets == 0 && ".^$".indexOf(c) >= 0)) {
        regex.append("\\x{").append(Integer.toHexString(c)).append('}');
      } else if (brackets == 0 && (c == '%' || c == '_')) {
        regex.append(c == '%' ? ".*" : ".");
      } else {
        brackets = Math.max(0, brackets + (c == '[' ? 1 : c == ']' ? -1 : 0));
        regex.appendCodePoint(c);
      }
      escaped = false;
    }
    return regex.toString();
  }

  private static RingSqlException tooComplex() {
    return SqlState.TOO_COMPLEX.error(
        "The regular expression needs too much backtracking for this text");
  }

  /** Text that counts how often the engine reads it, and stops a search that has run away. */
  private static final class MeteredText implements CharSequence {
    private final String text;
    private final Cancellation cancellation;
    private long readsLeft;

    MeteredText(String text, Cancellation cancellation) {
      this.text = text;
      this.cancellation = cancellation;
      this.readsLeft = 20_000_000 + 100L * text.length();
    }

    @Override
    public char charAt(int index) {
      if (--readsLeft < 0) {
        throw tooComplex();
      }
      cancellation.check();
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
