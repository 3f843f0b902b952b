package io.ringsql.testing.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.driver.columns.Column;
import io.ringsql.driver.columns.ColumnFamilies;
import io.ringsql.driver.columns.ColumnParent;
import io.ringsql.driver.columns.ColumnPath;
import io.ringsql.driver.columns.Consistency;
import io.ringsql.storage.node.TestRing;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsistencyPerCallTest {
  @Test
  void aCallsLevelDecidesWhetherItSurvivesALostNode(@TempDir Path folder) throws SQLException {
    try (TestRing ring = TestRing.start(folder, 3);
        Connection connection =
            DriverManager.getConnection("jdbc:ringsql:ring://" + ring.location());
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE COLUMN FAMILY doors (KEY TEXT, NAME TEXT, VALUE TEXT)");
      ColumnFamilies families = connection.unwrap(ColumnFamilies.class);
      ColumnPath state = ColumnParent.of("doors").column("state");
      families.at(Consistency.ALL).insert("front", state, "open");

      ring.stop(2);

      assertThatThrownBy(() -> families.at(Consistency.ALL).get("front", state))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining("ALL");
      assertThat(families.get("front", state).map(Column::value)).contains("open");
    }
  }
}
