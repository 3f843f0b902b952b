package io.ringsql.storage.cassandra.cql;

import static io.ringsql.storage.cassandra.cql.CqlBuilder.qualified;

import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.ringsql.storage.schema.TableOptions;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The table in which a keyspace keeps the definitions that CQL cannot hold. All definitions are in
 * one partition, so that one read gives them all.
 *
 * <p>An entry belongs to the table with the id {@code owner}, and so not to a later table of the
 * same name. Its {@code kind} says what {@code name} and {@code value} mean. A reader passes over
 * the kinds that it does not know.
 */
public record CatalogTable(String keyspace) {
  public static final String NAME = "ringsql_catalog";
  public static final Set<String> COLUMNS = Set.of("part", "owner", "kind", "name", "value");

  /** The kind whose name is a column's, and whose value is its comment. */
  private static final String COLUMN_COMMENT = "column comment";

  /**
   * The kind that holds a table's rules, the names of its keys, and its sequences. It has no name.
   */
  private static final String TABLE_RULES = "table rules";

  /** The kind whose name is that of a sequence which no column owns. */
  public static final String SEQUENCE = "sequence";

  /** The kind whose name is that of a view which is not materialized. */
  public static final String SAVED_VIEW = "view";

  /** The kind whose name is that of a summary. It has the definition and the generations. */
  public static final String SUMMARY = "summary";

  /** The kind whose value changes whenever a table under a summary is truncated. It has no name. */
  private static final String TRUNCATION = "truncation";

  /** The owner of what belongs to no table. */
  public static final UUID NO_OWNER = new UUID(0, 0);

  private static final String LOCK =
      " WHERE part = 0 AND owner = " + NO_OWNER + " AND kind = 'lock' AND name = ''";

  /** Names one entry. */
  public record Key(UUID owner, String kind, String name) {
    public static Key rulesOf(UUID table) {
      return new Key(table, TABLE_RULES, "");
    }

    /** Names the entry that a table has while it is scannable. */
    public static Key scannable(UUID table) {
      return new Key(table, TableOptions.SCANNABLE, "");
    }

    public static Key truncationOf(UUID table) {
      return new Key(table, TRUNCATION, "");
    }

    public static Key commentOf(UUID table, String column) {
      return new Key(table, COLUMN_COMMENT, column);
    }
  }

  public String create() {
    return "CREATE TABLE IF NOT EXISTS %s (part int, owner uuid, kind text, name text, value text, PRIMARY KEY (part, owner, kind, name))"
        .formatted(table());
  }

  /** Cassandra tells its clients of changes to definitions, but not of those to rows. */
  public String announceChange() {
    return "ALTER TABLE %s WITH comment = 'Definitions that RingSQL keeps. Revision %s'"
        .formatted(table(), UUID.randomUUID());
  }

  public SimpleStatement select() {
    return SimpleStatement.newInstance(
        "SELECT owner, kind, name, value, writetime(value) AS written FROM "
            + table()
            + " WHERE part = 0");
  }

  /** Without a value, this removes the entry. */
  public SimpleStatement write(Key key, @Nullable String value) {
    return value == null
        ? SimpleStatement.newInstance(
            "DELETE FROM " + table() + " WHERE part = 0 AND owner = ? AND kind = ? AND name = ?",
            key.owner(),
            key.kind(),
            key.name())
        : SimpleStatement.newInstance(
            "INSERT INTO " + table() + " (part, owner, kind, name, value) VALUES (0, ?, ?, ?, ?)",
            key.owner(),
            key.kind(),
            key.name(),
            value);
  }

  /** Returns a conditional write that takes the lock if it is free or already the holder's. */
  public SimpleStatement lock(String holder, int seconds) {
    return holdIf("IN (null, ?)", holder, seconds);
  }

  /** Returns a conditional write that keeps the lock for longer, unless it has been lost. */
  public SimpleStatement renewLock(String holder, int seconds) {
    return holdIf("= ?", holder, seconds);
  }

  public SimpleStatement unlock(String holder) {
    return SimpleStatement.newInstance(
        "DELETE value FROM " + table() + LOCK + " IF value = ?", holder);
  }

  private SimpleStatement holdIf(String test, String holder, int seconds) {
    return SimpleStatement.newInstance(
        "UPDATE " + table() + " USING TTL ? SET value = ?" + LOCK + " IF value " + test,
        seconds,
        holder,
        holder);
  }

  private String table() {
    return qualified(keyspace, NAME);
  }
}
