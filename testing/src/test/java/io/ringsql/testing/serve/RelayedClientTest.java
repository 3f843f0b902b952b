package io.ringsql.testing.serve;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Avatica's Java client behind a relay, and a table of one partition with a number in each row. */
abstract class RelayedClientTest {
  static final String INCREMENT = "UPDATE t SET n = n + 1 WHERE k = 1 AND c = 0";
  static final String READ = "SELECT n FROM t WHERE k = 1 AND c = 0";
  static final int ROWS = 400;

  @TempDir Path folder;
  volatile TestServer server;
  Relay relay;
  Connection client;
  Statement statement;

  @BeforeEach
  void connect() throws Exception {
    server = new TestServer(folder);
    try (Connection own = server.connect("")) {
      own.createStatement().execute("CREATE TABLE t (k INT, c INT, n INT, PRIMARY KEY (k, c))");
      PreparedStatement insert = own.prepareStatement("INSERT INTO t VALUES (1, ?, 0)");
      for (int c = 0; c < ROWS; c++) {
        insert.setInt(1, c);
        insert.addBatch();
      }
      insert.executeBatch();
    }
    relay = new Relay(server);
    client = relay.stock(serialization(), ";transparent_reconnection=true");
    statement = client.createStatement();
  }

  @AfterEach
  void disconnect() throws Exception {
    client.close();
    relay.close();
    server.close();
  }

  abstract String serialization();
}
