package io.ringsql.server.postgres.copy;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import io.ringsql.adapter.parse.shape.CopySyntax;
import io.ringsql.adapter.parse.shape.CopySyntax.Option;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The checked options of one COPY, with PostgreSQL's defaults.
 *
 * @param forced the columns of FORCE_QUOTE, FORCE_NULL and FORCE_NOT_NULL, by those names
 */
record CopyOptions(
    Form form,
    byte delimiter,
    String nullText,
    Header header,
    byte quote,
    byte escape,
    Map<String, Option> forced) {
  enum Form {
    TEXT,
    CSV,
    BINARY
  }

  enum Header {
    NONE,
    PRESENT,
    MATCH
  }

  /** What the binary form starts with. */
  static final String SIGNATURE = "PGCOPY\n\377\r\n\0";

  private static final Set<String> OF_CSV =
      Set.of("quote", "escape", "force_quote", "force_null", "force_not_null");

  static CopyOptions of(CopySyntax copy) {
    Map<String, Option> given = copy.options();
    boolean isLoad = copy.query() == null;
    Form form =
        switch (text(given, "format", "text").toLowerCase(Locale.ROOT)) {
          case "text" -> Form.TEXT;
          case "csv" -> Form.CSV;
          case "binary" -> Form.BINARY;
          default -> throw invalid("FORMAT must be text, csv or binary");
        };
    given.forEach((name, value) -> checkApplies(name, value, form, isLoad));
    Header header = header(given.get("header"));
    if (header != Header.NONE && form == Form.BINARY) {
      throw SqlState.UNSUPPORTED.error("The binary form of COPY takes no HEADER");
    } else if (header == Header.MATCH && !isLoad) {
      throw SqlState.UNSUPPORTED.error("HEADER MATCH is only for COPY FROM");
    }
    byte delimiter = character(given, "delimiter", form == Form.CSV ? ',' : '\t');
    byte quote = character(given, "quote", '"');
    String nullText = text(given, "null", form == Form.CSV ? "" : "\\N");
    if (form == Form.TEXT && "\\.abcdefghijklmnopqrstuvwxyz0123456789".indexOf(delimiter) >= 0) {
      throw invalid(
          "DELIMITER cannot be a backslash, a period, a digit or a small letter, which escapes use");
    } else if (nullText.contains("\n")
        || nullText.contains("\r")
        || nullText.indexOf(delimiter) >= 0) {
      throw invalid("NULL cannot contain a line break or the delimiter");
    } else if (form == Form.CSV && (quote == delimiter || nullText.indexOf(quote) >= 0)) {
      throw invalid("QUOTE cannot be the delimiter, or be in the text for NULL");
    }
    return new CopyOptions(
        form,
        delimiter,
        nullText,
        header,
        quote,
        character(given, "escape", (char) quote),
        Maps.filterKeys(given, name -> name.startsWith("force_")));
  }

  /** Says for each column whether an option such as {@code force_quote} names it. */
  boolean[] forced(String option, List<String> columns) {
    boolean[] named = new boolean[columns.size()];
    Option given = forced.get(option);
    if (given == null) {
      return named;
    }
    for (String name : given.columns()) {
      if (!columns.contains(name)) {
        throw SqlState.NO_SUCH_COLUMN.error(
            "%s names the column '%s', which is not copied", upper(option), name);
      }
    }
    for (int i = 0; i < named.length; i++) {
      named[i] = given.isStar() || given.columns().contains(columns.get(i));
    }
    return named;
  }

  private static void checkApplies(String name, Option value, Form form, boolean isLoad) {
    if (OF_CSV.contains(name) && form != Form.CSV) {
      throw SqlState.UNSUPPORTED.error("%s is only for COPY in CSV", upper(name));
    }
    switch (name) {
      case "format", "header", "quote", "escape" -> {}
      case "delimiter", "null" -> {
        if (form == Form.BINARY) {
          throw SqlState.SYNTAX_ERROR.error("The binary form of COPY takes no %s", upper(name));
        }
      }
      case "force_quote", "force_null", "force_not_null" -> {
        if (name.equals("force_quote") == isLoad) {
          throw SqlState.UNSUPPORTED.error(
              "%s is only for COPY %s", upper(name), isLoad ? "TO" : "FROM");
        } else if (!value.isStar() && value.columns().isEmpty()) {
          throw invalid(upper(name) + " needs columns in brackets, or *");
        }
      }
      case "encoding" -> {
        if (!requireNonNullElse(value.text(), "").matches("(?i)utf[-_]?8|unicode")) {
          throw SqlState.UNSUPPORTED.error(
              "The only ENCODING of COPY is UTF8. Convert the text first");
        }
      }
      case "freeze" -> {
        if (!requireNonNullElse(value.text(), "").matches("(?i)false|off|0")) {
          throw SqlState.UNSUPPORTED.error(
              "COPY takes no FREEZE, since rows are never vacuumed. Leave it out");
        }
      }
      default ->
          throw SqlState.SYNTAX_ERROR.error("COPY has no option %s", ValueText.excerpt(name));
    }
  }

  private static Header header(@Nullable Option given) {
    if (given == null) {
      return Header.NONE;
    }
    boolean isBare = given.text() == null && !given.isStar() && given.columns().isEmpty();
    return switch (requireNonNullElse(given.text(), isBare ? "true" : "")
        .toLowerCase(Locale.ROOT)) {
      case "true", "on", "1" -> Header.PRESENT;
      case "false", "off", "0" -> Header.NONE;
      case "match" -> Header.MATCH;
      default -> throw invalid("HEADER must be true, false or match");
    };
  }

  private static byte character(Map<String, Option> given, String name, char otherwise) {
    String text = text(given, name, String.valueOf(otherwise));
    if (text.length() != 1
        || text.charAt(0) > Byte.MAX_VALUE
        || text.equals("\n")
        || text.equals("\r")) {
      throw invalid(upper(name) + " must be one ASCII character, and no line break");
    }
    return (byte) text.charAt(0);
  }

  private static String text(Map<String, Option> given, String name, String otherwise) {
    Option option = given.get(name);
    String text = option == null ? otherwise : option.text();
    if (text == null) {
      throw SqlState.SYNTAX_ERROR.error("The option %s of COPY needs a value", upper(name));
    }
    return text;
  }

  private static String upper(String name) {
    return name.toUpperCase(Locale.ROOT);
  }

  private static RingSqlException invalid(String rule) {
    return SqlState.INVALID_ARGUMENT.error("COPY's %s", rule);
  }
}
