package io.ringsql.adapter.parse.shape;

import static java.util.stream.Collectors.joining;

import io.ringsql.adapter.parse.shape.CopySyntax.Option;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads COPY, with its options in brackets or in the older form without them. */
final class CopyParser {
  private final String sql;
  private final Words words;
  private final Map<String, Option> options = new LinkedHashMap<>();

  CopyParser(String sql) {
    this.sql = sql;
    this.words = new Words(sql);
  }

  CopySyntax statement() {
    while (words.is(';')) {
      words.next();
    }
    words.expect("COPY");
    Limit.SQL_TEXT.check(sql.length());
    if (words.take("BINARY")) {
      put("format", Option.of("binary"));
    }
    String query = words.bracketed();
    TableName table = query == null ? table() : null;
    List<String> columns = table != null && words.take('(') ? restOfNames() : List.of();
    boolean isLoad = table != null && words.take("FROM");
    if (!isLoad && !words.take("TO")) {
      throw words.expected(table == null ? "TO" : "FROM or TO");
    }
    endpoint();
    options();
    boolean mayScan = hasFullScanHint(sql);
    if (isLoad && mayScan) {
      throw SqlState.UNSUPPORTED.error(
          "The hint FULL_SCAN has no effect on COPY FROM, which reads no table. Remove it");
    } else if (table != null && !isLoad) {
      String list =
          columns.isEmpty() ? "*" : columns.stream().map(CopyParser::quoted).collect(joining(", "));
      String keyspace = table.keyspace() == null ? "" : quoted(table.keyspace()) + ".";
      query = "SELECT " + list + " FROM " + keyspace + quoted(table.name());
    }
    boolean lacksHint = query != null && mayScan && !hasFullScanHint(query);
    return new CopySyntax(table, columns, lacksHint ? "/*+ FULL_SCAN */ " + query : query, options);
  }

  private static boolean hasFullScanHint(String sql) {
    boolean found = false;
    for (Lexer lexer = new Lexer(sql, true); lexer.advance(); ) {
      found |= lexer.kind == Lexer.Kind.COMMENT && Hints.allowsFullScan(lexer.text());
    }
    return found;
  }

  private TableName table() {
    String first = words.name();
    if (!words.take('.')) {
      return new TableName(null, first);
    }
    String second = words.name();
    return first.equals("ringsql") && words.take('.')
        ? new TableName(second, words.name())
        : new TableName(first, second);
  }

  /** As in PostgreSQL, both words stand for the client, whichever way the rows go. */
  private void endpoint() {
    if (words.take("PROGRAM") || words.isString()) {
      throw SqlState.NOT_PERMITTED.error(
          "COPY cannot use a file or a program on the server. Write FROM STDIN or TO STDOUT, or use psql's \\copy");
    } else if (!words.take("STDIN", "STDOUT")) {
      throw words.expected("STDIN or STDOUT");
    }
  }

  private void options() {
    if (words.take("USING") || words.word().equals("DELIMITERS")) {
      words.expect("DELIMITERS");
      put("delimiter", Option.of(words.string()));
    }
    words.take("WITH");
    if (words.take('(')) {
      do {
        put(words.name(), argument());
      } while (words.take(','));
      closeBracket();
    } else {
      while (!words.atEnd() && !words.word().equals("WHERE")) {
        olderOption();
      }
    }
    if (words.take("WHERE")) {
      throw SqlState.UNSUPPORTED.error(
          "COPY takes no WHERE. Filter the input, or write COPY (SELECT ... WHERE ...) TO STDOUT");
    }
    while (words.is(';')) {
      words.next();
    }
    if (!words.atEnd()) {
      throw words.expected("the end");
    }
  }

  private Option argument() {
    if (words.is(',') || words.is(')')) {
      return Option.BARE;
    } else if (words.take('*')) {
      return Option.STAR;
    } else if (words.take('(')) {
      return new Option(null, restOfNames(), false);
    }
    Long number = words.number();
    return Option.of(number == null ? nameOrString() : number.toString());
  }

  private void olderOption() {
    String word = words.word().toLowerCase(Locale.ROOT);
    if (words.take("BINARY", "CSV")) {
      put("format", Option.of(word));
    } else if (words.take("HEADER", "FREEZE")) {
      put(word, Option.BARE);
    } else if (words.take("DELIMITER", "NULL", "QUOTE", "ESCAPE", "ENCODING")) {
      words.take("AS");
      put(word, Option.of(words.string()));
    } else if (words.take("FORCE")) {
      String name = "force_quote";
      if (!words.take("QUOTE")) {
        name = words.take("NOT") ? "force_not_null" : "force_null";
        words.expect("NULL");
      }
      put(name, words.take('*') ? Option.STAR : new Option(null, names(), false));
    } else {
      throw words.expected("an option, such as CSV or DELIMITER");
    }
  }

  private void put(String name, Option value) {
    if (options.put(name, value) != null) {
      throw SqlState.SYNTAX_ERROR.error("The option %s of COPY is given twice", name);
    }
  }

  private List<String> restOfNames() {
    List<String> names = names();
    closeBracket();
    return names;
  }

  private List<String> names() {
    Set<String> names = new LinkedHashSet<>();
    do {
      String name = nameOrString();
      if (!names.add(name)) {
        throw SqlState.DUPLICATE_COLUMN.error("Column '%s' is named twice", name);
      }
    } while (words.take(','));
    return List.copyOf(names);
  }

  private String nameOrString() {
    return words.isString() ? words.string() : words.name();
  }

  private void closeBracket() {
    if (!words.take(')')) {
      throw words.expected(")");
    }
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
