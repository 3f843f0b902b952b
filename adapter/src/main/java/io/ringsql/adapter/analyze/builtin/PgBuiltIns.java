package io.ringsql.adapter.analyze.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The built-in tables that only a session over PostgreSQL's protocol has. Each id is an OID. */
final class PgBuiltIns {
  static final List<BuiltInTable> TABLES =
      Stream.of(
              PgRelationTables.tables(),
              PgTypeTables.tables(),
              PgServerTables.tables(),
              PgViews.tables(),
              PgStandardTables.tables(),
              emptyTables())
          .flatMap(some -> some)
          .toList();

  static final Map<Long, BuiltInTable> BY_ID =
      Maps.uniqueIndex(TABLES, table -> table.definition().id());

  private PgBuiltIns() {}

  private static Stream<BuiltInTable> emptyTables() {
    try {
      return Pattern.compile("(?m)^(\\w+)\\.(\\w+) (\\d+)((?:\\R .+)+)")
          .matcher(
              Resources.toString(
                  Resources.getResource(PgBuiltIns.class, "empty-tables.txt"), UTF_8))
          .results()
          .map(
              table ->
                  PgTable.empty(
                      table.group(1),
                      table.group(2),
                      Integer.parseInt(table.group(3)),
                      table.group(4)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
