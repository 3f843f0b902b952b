package io.ringsql.testing.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two copies of the jar in one JVM, whose context class loader has other copies of everything. */
class ClassLoadersIT {
  private static IsolatedJar first;
  private static IsolatedJar second;

  @TempDir private Path folder;

  @BeforeAll
  static void load() throws IOException {
    first = new IsolatedJar();
    second = new IsolatedJar();
  }

  @AfterAll
  static void unload() throws IOException {
    first.close();
    second.close();
  }

  @Test
  void eachRunsAnEmbeddedStoreAndCanTakeOverTheOthers() throws SQLException {
    try (Connection one = first.connect(url("one"));
        Connection two = second.connect(url("two"))) {
      assertThat(one.getClass()).isNotEqualTo(two.getClass());
      write(one, "north");
      write(two, "south");
    }
    try (Connection one = second.connect(url("one"));
        Connection two = first.connect(url("two"))) {
      assertThat(read(one)).isEqualTo("[\"north\"]");
      assertThat(read(two)).isEqualTo("[\"south\"]");
    }
  }

  @Test
  void aFolderThatOneHoldsIsRefusedToTheOtherAndStaysLocked() throws Exception {
    String url = url("held");
    try (Connection holder = first.connect(url)) {
      assertThatThrownBy(() -> second.connect(url))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining("already in use in this process");

      Path jdk = Path.of(System.getProperty("java.home"));
      assertThat(Host.run(jdk, List.of(), List.of(url), folder).answers(url))
          .startsWith("08001")
          .endsWith("is in use by another process");
      write(holder, "east");
      assertThat(read(holder)).isEqualTo("[\"east\"]");
    }
  }

  private String url(String name) {
    return "jdbc:ringsql:embedded:" + folder.resolve(name);
  }

  private static void write(Connection connection, String side) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE sides (id INT PRIMARY KEY, side TEXT)");
      statement.execute("INSERT INTO sides VALUES (1, '" + side + "')");
    }
  }

  private static String read(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT JSON_ARRAY(side) FROM sides WHERE id = 1")) {
      assertThat(row.next()).isTrue();
      return row.getString(1);
    }
  }
}
