package io.ringsql.testing.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** Runs COPY through pgJDBC. */
record CopyClient(Connection connection) {
  CopyManager copies() throws SQLException {
    return connection.unwrap(PGConnection.class).getCopyAPI();
  }

  void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  long load(String sql, String input) throws SQLException, IOException {
    return load(sql, input.getBytes(UTF_8), 1 << 16);
  }

  /** Sends the input in messages of at most {@code step} bytes. */
  long load(String sql, byte[] input, int step) throws SQLException, IOException {
    return copies().copyIn(sql, new ByteArrayInputStream(input), step);
  }

  byte[] bytes(String sql) throws SQLException, IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    copies().copyOut(sql, out);
    return out.toByteArray();
  }

  String text(String sql) throws SQLException, IOException {
    return new String(bytes(sql), UTF_8);
  }
}
