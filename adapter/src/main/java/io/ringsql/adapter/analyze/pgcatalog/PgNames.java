package io.ringsql.adapter.analyze.pgcatalog;

import io.ringsql.adapter.parse.ReservedWords;
import io.ringsql.adapter.session.settings.Names;
import io.ringsql.storage.type.Identifiers;

/** Writes names into the SQL that the catalog shows. */
final class PgNames {
  private PgNames() {}

  static String quoted(String name) {
    return ReservedWords.inSql(name) ? Identifiers.quote(name) : Names.quoteIfNeeded(name);
  }

  static String qualified(PgObject.Member member) {
    return quoted(member.keyspace()) + "." + quoted(member.name());
  }
}
