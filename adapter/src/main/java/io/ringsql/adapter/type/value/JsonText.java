package io.ringsql.adapter.type.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.ScalarType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the values of JSON and JSONB. Both are text, and a JSONB's is in its normal form. */
public final class JsonText {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private static final Comparator<String> KEY_ORDER =
      Comparator.<String>comparingInt(key -> key.getBytes(StandardCharsets.UTF_8).length)
          .thenComparing(ScalarType.TEXT::compare);

  /** The kinds of value, in the order in which JSONB sorts them. */
  public enum Kind {
    NULL,
    STRING,
    NUMBER,
    BOOLEAN,
    ARRAY,
    OBJECT
  }

  /** An object's member, or with an empty key an array's element. The value is as written. */
  public record Member(String key, String value) {}

  private interface Reading<T> {
    T read(JsonParser json) throws IOException;
  }

  private JsonText() {}

  /** Returns the text as it is, or fails if it is not one value of JSON. */
  public static String checked(String text) {
    return parse(
        Conversions.wellFormed(text),
        json -> {
          while (!json.getParsingContext().inRoot()) {
            Limit.NESTING.check(json.getParsingContext().getNestingDepth());
            json.nextToken();
          }
          return text;
        });
  }

  /** Returns JSONB's form: keys sorted and unique, numbers without exponents, and even spacing. */
  public static String normalized(String text) {
    return parse(text, json -> normalized(json, UnaryOperator.identity()));
  }

  /** Returns text that is the same for all JSONB that are equal, as 1.0 and 1.00 are. */
  public static String equalityKey(String text) {
    return parse(text, json -> normalized(json, BigDecimal::stripTrailingZeros));
  }

  /** Takes text that is known to be JSON, as the methods below do. */
  public static Kind kind(String json) {
    // A CQL client may have written anything to a column.
    return switch (json.isBlank() ? ' ' : json.stripLeading().charAt(0)) {
      case '{' -> Kind.OBJECT;
      case '[' -> Kind.ARRAY;
      case '"' -> Kind.STRING;
      case 't', 'f' -> Kind.BOOLEAN;
      case 'n' -> Kind.NULL;
      default -> Kind.NUMBER;
    };
  }

  /** Returns the members of an object or an array. A scalar has none. */
  public static List<Member> members(String text) {
    return parse(
        text,
        json -> {
          List<Member> members = new ArrayList<>();
          boolean hasMembers = json.currentToken().isStructStart();
          while (hasMembers && !json.nextToken().isStructEnd()) {
            String key = "";
            if (json.currentToken() == JsonToken.FIELD_NAME) {
              key = json.currentName();
              json.nextToken();
            }
            int start = (int) json.currentTokenLocation().getCharOffset();
            json.skipChildren().finishToken();
            int end =
                json.currentToken().isStructEnd() || json.currentToken() == JsonToken.VALUE_STRING
                    ? (int) json.currentLocation().getCharOffset()
                    : start + json.getTextLength();
            members.add(new Member(key, text.substring(start, end)));
          }
          return members;
        });
  }

  /** Fails unless the value is of this kind, which is an array or an object. */
  public static List<Member> members(String json, Kind wanted) {
    if (kind(json) != wanted) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The JSON %s is not an %s",
          ValueText.excerpt(json), wanted.name().toLowerCase(Locale.ROOT));
    }
    return members(json);
  }

  /** Returns a string's content, null for JSON's null, and any other value's JSON. */
  public static @Nullable String unquoted(String text) {
    return switch (kind(text)) {
      case NULL -> null;
      case STRING -> parse(text, json -> decoded(json.getText()));
      default -> text.strip();
    };
  }

  /** Returns the text of a JSONB that is cast to a number or a boolean. */
  public static String scalar(String json, Kind wanted) {
    if (kind(json) != wanted) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The JSONB %s is not a %s",
          ValueText.excerpt(json), wanted.name().toLowerCase(Locale.ROOT));
    }
    return json;
  }

  /** The order of JSONB. As in PostgreSQL, an empty array is below every other whole value. */
  public static int compare(String left, String right) {
    return left.equals("[]") || right.equals("[]")
        ? Boolean.compare(right.equals("[]"), left.equals("[]"))
        : compareParts(left, right);
  }

  private static int compareParts(String left, String right) {
    Kind kind = kind(left);
    if (kind != kind(right)) {
      return kind.compareTo(kind(right));
    }
    return switch (kind) {
      case NULL, BOOLEAN -> left.compareTo(right);
      case NUMBER -> number(left).compareTo(number(right));
      case STRING ->
          ScalarType.TEXT.compare(
              parse(left, JsonParser::getText), parse(right, JsonParser::getText));
      case ARRAY, OBJECT -> compareMembers(members(left), members(right));
    };
  }

  private static int compareMembers(List<Member> left, List<Member> right) {
    int order = Integer.compare(left.size(), right.size());
    for (int i = 0; order == 0 && i < left.size(); i++) {
      order = ScalarType.TEXT.compare(left.get(i).key(), right.get(i).key());
      order = order == 0 ? compareParts(left.get(i).value(), right.get(i).value()) : order;
    }
    return order;
  }

  private static String normalized(JsonParser json, UnaryOperator<BigDecimal> numbers)
      throws IOException {
    Limit.NESTING.check(json.getParsingContext().getNestingDepth());
    return switch (json.currentToken()) {
      case START_OBJECT -> normalizedObject(json, numbers);
      case START_ARRAY -> {
        StringJoiner elements = new StringJoiner(", ", "[", "]");
        while (json.nextToken() != JsonToken.END_ARRAY) {
          Limit.VALUE_BYTES.check(elements.add(normalized(json, numbers)).length());
        }
        yield elements.toString();
      }
      case VALUE_STRING -> JsonOutput.quote(decoded(json.getText()));
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
          Numbers.format(numbers.apply(number(json.getText())));
      default -> json.getText();
    };
  }

  private static String normalizedObject(JsonParser json, UnaryOperator<BigDecimal> numbers)
      throws IOException {
    Map<String, String> members = new TreeMap<>(KEY_ORDER);
    long length = 0;
    while (json.nextToken() != JsonToken.END_OBJECT) {
      String key = decoded(json.currentName());
      json.nextToken();
      String member = JsonOutput.quote(key) + ": " + normalized(json, numbers);
      length += member.length();
      Limit.VALUE_BYTES.check(length);
      members.put(key, member);
    }
    return "{" + String.join(", ", members.values()) + "}";
  }

  private static BigDecimal number(String text) {
    return (BigDecimal) Conversions.toNumber(text, BigDecimal.class);
  }

  /** JSON's escapes can spell what is not text. */
  private static String decoded(String content) {
    if (content.indexOf(0) >= 0) {
      throw SqlState.UNTRANSLATABLE_CHARACTER.error("The character 0 in JSON cannot become text");
    } else if (content.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
      throw SqlState.INVALID_TEXT.error("A string of JSON has half of a surrogate pair");
    }
    return content;
  }

  private static <T> T parse(String text, Reading<T> reading) {
    try (JsonParser json = FACTORY.createParser(text.toCharArray())) {
      if (json.nextToken() != null) {
        T value = reading.read(json);
        if (json.nextToken() == null) {
          return value;
        }
      }
    } catch (IOException e) {
      String cause =
          e instanceof JsonProcessingException known ? known.getOriginalMessage() : e.getMessage();
      // Jackson goes on to name its own settings and sources.
      throw SqlState.INVALID_TEXT.error(
          e,
          "%s is not JSON: %s",
          ValueText.excerpt(text),
          String.valueOf(cause).replaceFirst("(?s)(: | \\((start marker|for )).*", ""));
    }
    throw SqlState.INVALID_TEXT.error("%s is not one value of JSON", ValueText.excerpt(text));
  }
}
