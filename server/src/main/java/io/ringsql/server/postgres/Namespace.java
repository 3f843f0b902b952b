package io.ringsql.server.postgres;

import com.google.common.collect.Maps;
import io.ringsql.storage.error.SqlState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A connection's statements and portals, which it closes. Messages and SQL use the same names. The
 * empty name is that of the unnamed one, which the next takes the place of.
 */
final class Namespace {
  private static final int MAX_NAMED = 1000;

  private final Map<String, ParsedStatement> statements = new HashMap<>();
  private final Map<String, Portal> portals = new HashMap<>();

  /** The cursors WITH HOLD, and whether the transaction that declared each has committed. */
  private final Map<String, Boolean> held = new HashMap<>();

  /** By the name of each portal that a rollback can close, how many savepoints came before it. */
  private final Map<String, Integer> depths = new HashMap<>();

  private int savepoints;

  /** Makes a statement, if its name is free. */
  void addStatement(String name, Supplier<ParsedStatement> statement) {
    if (name.isEmpty()) {
      closeStatement(name);
    } else if (statements.containsKey(name)) {
      throw SqlState.DUPLICATE_STATEMENT.error("Prepared statement \"%s\" already exists", name);
    } else {
      checkRoom(statements, "prepared statements");
    }
    statements.put(name, statement.get());
  }

  /** Makes a portal, if its name is free. One that {@code holds} outlasts a commit. */
  void addPortal(String name, boolean holds, Supplier<Portal> portal) {
    if (name.isEmpty()) {
      closePortal(name);
    } else if (portals.containsKey(name)) {
      throw SqlState.DUPLICATE_CURSOR.error("Cursor \"%s\" already exists", name);
    } else {
      checkRoom(portals, "cursors");
    }
    portals.put(name, portal.get());
    if (savepoints > 0) {
      depths.put(name, savepoints);
    }
    if (holds) {
      held.put(name, false);
    }
  }

  private static void checkRoom(Map<String, ?> all, String what) {
    if (all.size() - (all.containsKey("") ? 1 : 0) >= MAX_NAMED) {
      throw SqlState.OVERLOADED.error(
          "The connection is at its limit of %,d %s. Close some", MAX_NAMED, what);
    }
  }

  Optional<ParsedStatement> findStatement(String name) {
    return Optional.ofNullable(statements.get(name));
  }

  Optional<Portal> findPortal(String name) {
    return Optional.ofNullable(portals.get(name));
  }

  ParsedStatement statement(String name) {
    return findStatement(name)
        .orElseThrow(
            () ->
                SqlState.NO_SUCH_STATEMENT.error("Prepared statement \"%s\" does not exist", name));
  }

  Portal portal(String name) {
    return findPortal(name)
        .orElseThrow(() -> SqlState.NO_SUCH_CURSOR.error("Cursor \"%s\" does not exist", name));
  }

  /** Does nothing if there is none. */
  void closeStatement(String name) {
    ParsedStatement statement = statements.remove(name);
    if (statement != null) {
      statement.close();
    }
  }

  /** Does nothing if there is none. */
  void closePortal(String name) {
    held.remove(name);
    depths.remove(name);
    Portal portal = portals.remove(name);
    if (portal != null) {
      portal.close();
    }
  }

  void closeNamedStatements() {
    named(statements).forEach(this::closeStatement);
  }

  void closeNamedPortals() {
    named(portals).forEach(this::closePortal);
  }

  private static List<String> named(Map<String, ?> all) {
    return all.keySet().stream().filter(name -> !name.isEmpty()).toList();
  }

  /**
   * Follows a statement that sets, releases or rolls back to a savepoint.
   *
   * @param count how many savepoints are left
   * @param rolledBack whether to close the portals that came after the last of them
   */
  void noteSavepoints(int count, boolean rolledBack) {
    savepoints = count;
    depths.replaceAll((name, depth) -> Math.min(depth, count));
    if (rolledBack) {
      List.copyOf(Maps.filterValues(depths, depth -> depth == count).keySet())
          .forEach(this::closePortal);
    }
  }

  /** Closes the portals that end with a transaction. */
  void endTransaction(boolean committed) {
    savepoints = 0;
    depths.clear();
    closePortal("");
    if (committed) {
      held.replaceAll((name, before) -> true);
    }
    if (!portals.isEmpty()) {
      named(portals).stream()
          .filter(name -> !held.getOrDefault(name, false))
          .forEach(this::closePortal);
    }
  }

  void closeAll() {
    List.copyOf(portals.keySet()).forEach(this::closePortal);
    List.copyOf(statements.keySet()).forEach(this::closeStatement);
  }
}
