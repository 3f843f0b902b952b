package io.ringsql.adapter.plan.guard;

import io.ringsql.adapter.parse.ReservedWords;
import io.ringsql.adapter.session.settings.Names;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Identifiers;

/** Writes names for the statements that a user is told to run. */
public final class SqlNames {
  private SqlNames() {}

  public static String of(Table table) {
    return of(table.keyspace()) + "." + of(table.name());
  }

  public static String of(String name) {
    String written = Names.quoteIfNeeded(name);
    return written.equals(name) && ReservedWords.inSql(name) ? Identifiers.quote(name) : written;
  }
}
