package io.ringsql.storage.cassandra.cql;

import io.ringsql.storage.schema.Table;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** What tables are called in CQL. Each generation of a summary is a table named after its token. */
public final class TableNames {
  private static final String PREFIX = "ringsql_summary_";
  private static final Pattern GENERATION = Pattern.compile(PREFIX + "[0-9a-f]{16}");

  private TableNames() {}

  public static String of(Table table) {
    return table.kind() == Table.Kind.SUMMARY ? ofGeneration(table.id()) : table.name();
  }

  public static String ofGeneration(long token) {
    return PREFIX + HexFormat.of().toHexDigits(token);
  }

  public static boolean isOfGeneration(String name) {
    return GENERATION.matcher(name).matches();
  }
}
