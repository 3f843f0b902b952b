package io.ringsql.storage.cassandra.catalog;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import io.ringsql.storage.cassandra.cql.DdlStatements;
import io.ringsql.storage.cassandra.cql.Selects;
import io.ringsql.storage.cassandra.session.DriverFailures;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Which columns Cassandra masks. The Java driver's schema does not show that. For any thread. */
public final class Masks {
  private static final CqlIdentifier SCHEMA = CqlIdentifier.fromInternal("system_schema");
  private static final String DEFINITIONS =
      "SELECT keyspace_name, table_name, column_name FROM system_schema.column_masks";

  /** The node that was asked may have been a moment behind the one that told of a change. */
  private static final long MAX_AGE_NANOS = Duration.ofSeconds(1).toNanos();

  /** Each name is a keyspace, a table and a column. */
  private record Defined(Object source, long readAt, Set<List<String>> names) {}

  private final CqlSession session;
  private final String role;
  private volatile Defined defined = new Defined(new Object(), 0, Set.of());

  /** The role is empty for a client that gave none. */
  public Masks(CqlSession session, String role) {
    this.session = session;
    this.role = role;
  }

  /** Returns the columns that read as masks. The role's rights can change, so they are not kept. */
  public List<TableColumn> of(Table table, Duration timeout) {
    // Without roles, every client may see everything.
    if (role.isEmpty()) {
      return List.of();
    }
    try {
      Set<List<String>> names = names(timeout);
      if (names.isEmpty()) {
        return List.of();
      }
      List<TableColumn> masked =
          table.columns().stream()
              .filter(c -> names.contains(List.of(table.keyspace(), table.name(), c.name())))
              .toList();
      return masked.isEmpty()
              || (mayUnmask(table, timeout) && !awaitsRights(table, masked, timeout))
          ? List.of()
          : masked;
    } catch (DriverException e) {
      throw DriverFailures.of(e);
    }
  }

  @SuppressWarnings("ReferenceEquality") // The driver makes a new map at each refresh.
  private Set<List<String>> names(Duration timeout) {
    Map<CqlIdentifier, KeyspaceMetadata> source = session.getMetadata().getKeyspaces();
    Defined known = defined;
    long now = System.nanoTime();
    if (known.source() == source && now - known.readAt() < MAX_AGE_NANOS) {
      return known.names();
    }
    Set<List<String>> names = new HashSet<>();
    KeyspaceMetadata schema = source.get(SCHEMA);
    if (schema != null && schema.getTable("column_masks").isPresent()) {
      for (Row row : query(DEFINITIONS, timeout)) {
        names.add(IntStream.range(0, row.size()).mapToObj(row::getString).toList());
      }
    }
    defined = new Defined(source, now, names);
    return names;
  }

  private boolean mayUnmask(Table table, Duration timeout) {
    try {
      return query(DdlStatements.listRoles(role), timeout).stream()
              .anyMatch(row -> row.getBoolean("super"))
          || !query(DdlStatements.listUnmask(table, role), timeout).isEmpty();
    } catch (UnauthorizedException | InvalidQueryException e) {
      // A role may always list its own rights, unless the cluster checks no logins or no rights.
      return true;
    }
  }

  /**
   * A node keeps a role's rights for some seconds, so it goes on masking after a GRANT. Until then
   * it also refuses a condition on a masked column, before it finds that {@code LIMIT 0} is wrong.
   */
  private boolean awaitsRights(Table table, List<TableColumn> masked, Duration timeout) {
    for (TableColumn column : masked) {
      try {
        query(Selects.nothingWhere(table, column), timeout);
      } catch (UnauthorizedException e) {
        return true;
      } catch (InvalidQueryException e) {
        if (!column.type().isMultiCell()) {
          return false;
        }
      }
    }
    return false;
  }

  private List<Row> query(String cql, Duration timeout) {
    return session
        .execute(SimpleStatement.newInstance(cql).setTimeout(timeout).setIdempotent(true))
        .all();
  }
}
