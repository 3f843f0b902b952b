package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.TEXT;

import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's FORMAT and its kin, which write values as text, names or literals. */
final class FormatFunction {
  private static final Pattern SPECIFIER =
      Pattern.compile(
          "%%|%(?:(?<position>\\d++)\\$)?(?<left>-*+)(?:(?<width>\\d++)|(?<star>\\*)(?:(?<widthAt>\\d++)\\$)?)?(?<type>.?)",
          Pattern.DOTALL);
  private static final Pattern NAME_PART =
      Pattern.compile(
          "\\G\\s*+((?!\"\"(?!\"))(?:\"[^\"]*+\")++|[\\p{L}_][\\p{L}\\p{N}_$]*+)\\s*+(?:\\.(?!$)|$)");
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*+");

  /** The words that PostgreSQL 15 quotes as names. */
  private static final Set<String> KEYWORDS =
      Set.of(
          """
          all analyse analyze and any array as asc asymmetric authorization between bigint
          binary bit boolean both case cast char character check coalesce collate collation
          column concurrently constraint create cross current_catalog current_date current_role
          current_schema current_time current_timestamp current_user dec decimal default
          deferrable desc distinct do else end except exists extract false fetch float for
          foreign freeze from full grant greatest group grouping having ilike in initially inner
          inout int integer intersect interval into is isnull join lateral leading least left
          like limit localtime localtimestamp national natural nchar none normalize not notnull
          null nullif numeric offset on only or order out outer overlaps overlay placing
          position precision primary real references returning right row select session_user
          setof similar smallint some substring symmetric table tablesample then time timestamp
          to trailing treat trim true union unique user using values varchar variadic verbose
          when where window with xmlattributes xmlconcat xmlelement xmlexists xmlforest
          xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable"""
              .split("\\s"));

  private final List<@Nullable Object> arguments;
  private final ZoneId zone;

  /** The position, from one, of the argument that was last used. */
  private int position;

  private FormatFunction(List<@Nullable Object> arguments, ZoneId zone) {
    this.arguments = arguments;
    this.zone = zone;
  }

  static void define(LibraryBuilder library) {
    library.add("FORMAT", FormatFunction::bind);
    library.add("QUOTE_IDENT", TEXT, TEXT, FormatFunction::quoted);
    library.add("QUOTE_LITERAL", (types, operands) -> bindLiteral(types, operands, null));
    library.add("QUOTE_NULLABLE", (types, operands) -> bindLiteral(types, operands, "NULL"));
    library.add(
        "PARSE_IDENT",
        new ArrayOverload(
            new FixedOverload(
                List.of(Domain.TEXT),
                Domain.TEXT,
                (values, context) -> parts((String) values[0]))));
  }

  private static @Nullable Binding bindLiteral(
      RingTypeFactory types, List<RelDataType> operands, @Nullable String ofNull) {
    return operands.size() != 1
        ? null
        : new Binding(
            operands,
            types.typeFor(Domain.TEXT, true),
            inputs ->
                (row, context) -> {
                  Object value = inputs.get(0).evaluate(row, context);
                  return value == null ? ofNull : literal(ValueText.format(value, context.zone()));
                });
  }

  private static List<String> parts(String qualified) {
    List<String> parts = new ArrayList<>();
    Matcher part = NAME_PART.matcher(qualified);
    for (int end = 0; parts.isEmpty() || end < qualified.length(); end = part.end()) {
      if (!part.find()) {
        throw SqlState.INVALID_ARGUMENT.error("%s is not a name", ValueText.excerpt(qualified));
      }
      String name = part.group(1);
      parts.add(
          name.startsWith("\"")
              ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
              : name.toLowerCase(Locale.ROOT));
    }
    return List.copyOf(parts);
  }

  private static @Nullable Binding bind(RingTypeFactory types, List<RelDataType> operands) {
    if (operands.isEmpty() || !CollectionFunctions.isText(operands.get(0))) {
      return null;
    }
    RelDataType text = types.typeFor(Domain.TEXT, true);
    List<RelDataType> parameters = new ArrayList<>(operands);
    parameters.set(0, text);
    return new Binding(
        parameters,
        text,
        inputs ->
            (row, context) -> {
              List<@Nullable Object> values =
                  Arrays.asList(Expression.evaluateAll(inputs, row, context));
              return values.get(0) == null
                  ? null
                  : new FormatFunction(values.subList(1, values.size()), context.zone())
                      .fill(TEXT.cast(values.get(0)));
            });
  }

  private String fill(String template) {
    StringBuilder result = new StringBuilder();
    Matcher specifier = SPECIFIER.matcher(template);
    while (specifier.find()) {
      specifier.appendReplacement(result, "");
      result.append(specifier.group("type") == null ? "%" : field(specifier));
      TextFunctions.checkSize(result.length());
    }
    return specifier.appendTail(result).toString();
  }

  private String field(Matcher specifier) {
    String type = specifier.group("type");
    if (!Set.of("s", "I", "L").contains(type)) {
      throw SqlState.INVALID_ARGUMENT.error(
          "FORMAT takes %%s, %%I and %%L, not %s. For a percent sign, write %%%%",
          ValueText.excerpt(specifier.group()));
    }
    long width = 0;
    if (specifier.group("star") != null) {
      Object given = take(specifier.group("widthAt"));
      width = given == null ? 0 : toInt(given);
    } else if (specifier.group("width") != null) {
      width = toInt(specifier.group("width"));
    }
    Object value = take(specifier.group("position"));
    String text =
        switch (type) {
          case "I" -> name(value);
          case "L" -> value == null ? "NULL" : literal(text(value));
          default -> value == null ? "" : text(value);
        };
    TextFunctions.checkSize(Math.abs(width));
    String padding =
        " ".repeat((int) Math.max(0, Math.abs(width) - text.codePointCount(0, text.length())));
    return width < 0 || !specifier.group("left").isEmpty() ? text + padding : padding + text;
  }

  /** Returns the argument at a written position, or else the next. */
  private @Nullable Object take(@Nullable String written) {
    position = written == null ? position + 1 : toInt(written);
    if (position < 1 || position > arguments.size()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "FORMAT has no argument %d after its template", position);
    }
    return arguments.get(position - 1);
  }

  private int toInt(Object value) {
    return (Integer) Conversions.toNumber(text(value), Integer.class);
  }

  private String text(Object value) {
    return value instanceof Boolean truth ? (truth ? "t" : "f") : ValueText.format(value, zone);
  }

  private String name(@Nullable Object value) {
    if (value == null) {
      throw SqlState.NULL_NOT_ALLOWED.error("FORMAT cannot write NULL as a name");
    }
    return quoted(text(value));
  }

  private static String quoted(String name) {
    return PLAIN_NAME.matcher(name).matches() && !KEYWORDS.contains(name)
        ? name
        : '"' + name.replace("\"", "\"\"") + '"';
  }

  private static String literal(String text) {
    return (text.contains("\\") ? "E'" : "'") + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
