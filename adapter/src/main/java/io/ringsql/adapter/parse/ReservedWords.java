package io.ringsql.adapter.parse;

import com.google.common.base.Suppliers;
import io.ringsql.adapter.parse.generated.RingSqlParser;
import io.ringsql.adapter.session.settings.Names;
import io.ringsql.storage.type.Identifiers;
import java.io.StringReader;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;

/** The words that SQL or CQL keeps for itself. */
public final class ReservedWords {
  /** Cassandra 5's, and its two literals that are words. */
  private static final Set<String> OF_CQL =
      Set.of(
          """
          ADD ALLOW ALTER AND APPLY ASC AUTHORIZE BATCH BEGIN BY COLUMNFAMILY CREATE DELETE DESC
          DESCRIBE DROP ENTRIES EXECUTE FALSE FROM FULL GRANT IF IN INDEX INFINITY INSERT INTO IS
          KEYSPACE LIMIT MATERIALIZED MODIFY NAN NORECURSIVE NOT NULL OF ON OR ORDER PRIMARY RENAME
          REVOKE SCHEMA SELECT SET TABLE TO TOKEN TRUE TRUNCATE UNLOGGED UPDATE USE USING VIEW WHERE
          WITH"""
              .split("\\s"));

  /** Those of CQL's that PostgreSQL reserves too. */
  private static final Set<String> ALSO_OF_POSTGRES =
      Set.of(
          """
          AND ASC CREATE DESC FALSE FROM FULL GRANT IN INTO IS LIMIT NOT NULL ON OR ORDER PRIMARY
          SELECT TABLE TO TRUE USING WHERE WITH"""
              .split("\\s"));

  private static final Supplier<SqlAbstractParserImpl.Metadata> GRAMMAR =
      Suppliers.memoize(() -> new RingSqlParser(new StringReader("")).getMetadata());

  private ReservedWords() {}

  /** Returns a name as both SQL and CQL read it in any place. */
  public static String quoteIfNeeded(String name) {
    return name.startsWith("_") || inCql(name) || inSql(name)
        ? Identifiers.quote(name)
        : Names.quoteIfNeeded(name);
  }

  public static boolean inSql(String word) {
    return GRAMMAR.get().isReservedWord(word.toUpperCase(Locale.ROOT));
  }

  /** Returns the keywords of SQL, reserved or not, in lower case. */
  public static List<String> keywords() {
    return GRAMMAR.get().getTokens().stream()
        .filter(token -> token.matches("[A-Z]\\w*") && GRAMMAR.get().isKeyword(token))
        .map(token -> token.toLowerCase(Locale.ROOT))
        .toList();
  }

  static boolean inCqlAndPostgres(String word) {
    return ALSO_OF_POSTGRES.contains(word.toUpperCase(Locale.ROOT));
  }

  static boolean inCql(String word) {
    return OF_CQL.contains(word.toUpperCase(Locale.ROOT));
  }
}
