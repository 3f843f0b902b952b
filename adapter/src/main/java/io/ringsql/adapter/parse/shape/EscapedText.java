package io.ringsql.adapter.parse.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what is between the quotes of PostgreSQL's {@code E'...'}. */
final class EscapedText {
  /** Bytes come in runs, since several can make one character. */
  private static final Pattern ESCAPE =
      Pattern.compile(
          "(?s)''|(?<bytes>(?:\\\\(?:[0-7]{1,3}|x\\p{XDigit}{1,2}))++)"
              + "|\\\\(?<code>u\\p{XDigit}{4}|U\\p{XDigit}{8})|\\\\(?<other>.)");

  private EscapedText() {}

  static String decode(String written) {
    Matcher escape = ESCAPE.matcher(written);
    StringBuilder decoded = new StringBuilder();
    while (escape.find()) {
      escape.appendReplacement(decoded, "");
      decoded.append(meaning(escape));
    }
    String text = escape.appendTail(decoded).toString();
    if (text.indexOf(0) >= 0 || !UTF_8.newEncoder().canEncode(text)) {
      throw invalid(written);
    }
    return text;
  }

  private static String meaning(Matcher escape) {
    String other = escape.group("other");
    if (escape.group("bytes") != null) {
      return ofBytes(escape.group());
    } else if (escape.group("code") != null) {
      long code = Long.parseLong(escape.group("code").substring(1), 16);
      if (code > Character.MAX_CODE_POINT) {
        throw invalid(escape.group());
      }
      return Character.toString((int) code);
    }
    return switch (other == null ? "'" : other) {
      case "b" -> "\b";
      case "f" -> "\f";
      case "n" -> "\n";
      case "r" -> "\r";
      case "t" -> "\t";
      case "u", "U" -> throw invalid(escape.group());
      default -> escape.group().substring(1);
    };
  }

  private static String ofBytes(String run) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String each : Splitter.on('\\').omitEmptyStrings().split(run)) {
      bytes.write(
          each.startsWith("x")
              ? Integer.parseInt(each.substring(1), 16)
              : Integer.parseInt(each, 8));
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.toByteArray())).toString();
    } catch (CharacterCodingException e) {
      throw invalid(run);
    }
  }

  private static RingSqlException invalid(String escapes) {
    return SqlState.INVALID_ENCODING.error(
        "The escapes in %s give no valid text", ValueText.excerpt(escapes));
  }
}
