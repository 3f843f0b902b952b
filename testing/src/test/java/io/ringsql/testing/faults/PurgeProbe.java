package io.ringsql.testing.faults;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Shows that tombstones are really purged during a run. It deletes a row of its own, and then keeps
 * writing it with an ancient timestamp, which stays hidden for as long as the tombstone lasts.
 */
final class PurgeProbe {
  static final String PURGE = "purge seen";

  private final String url;
  private final OperationHistory history;
  private boolean deleted;

  PurgeProbe(String url, OperationHistory history) {
    this.url = url;
    this.history = history;
  }

  /** Takes the next step. One thread calls it. */
  void probe() {
    try (Connection connection =
            DriverManager.getConnection(url + "?timeout=" + Client.TIMEOUT.toSeconds());
        Statement statement = connection.createStatement()) {
      if (!deleted) {
        statement.execute("DELETE FROM probe WHERE k = 0");
        deleted = true;
      }
      statement.execute("INSERT INTO probe (k) VALUES (0) USING TIMESTAMP 1");
      try (ResultSet row = statement.executeQuery("SELECT k FROM probe WHERE k = 0")) {
        if (row.next()) {
          deleted = false;
          history.event(PURGE, "the probe's tombstone is gone");
        }
      }
    } catch (SQLException fault) {
      // The next call tries again, and a run in which none succeeds fails.
    }
  }
}
