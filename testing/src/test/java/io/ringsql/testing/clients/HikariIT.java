package io.ringsql.testing.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HikariIT extends ShopTest {
  private static final String INSERT = "INSERT INTO orders (customer, id) VALUES ('cy', ?)";

  @Test
  void threadsShareAFewConnections() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try (HikariDataSource pool = pool(3)) {
      for (Future<Integer> inserted :
          threads.invokeAll(IntStream.range(0, 100).mapToObj(id -> insert(pool, id)).toList())) {
        assertThat(inserted.get()).isOne();
      }
    } finally {
      threads.shutdownNow();
    }
    try (Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery("SELECT COUNT(*) FROM orders WHERE customer = 'cy'")) {
      assertThat(row.next()).isTrue();
      assertThat(row.getInt(1)).isEqualTo(100);
    }
  }

  @Test
  void aConnectionComesBackAsItWasFirstLent() throws Exception {
    try (HikariDataSource pool = pool(1)) {
      Connection physical;
      try (Connection lent = pool.getConnection()) {
        physical = lent.unwrap(Connection.class);
        lent.setReadOnly(true);
        lent.setAutoCommit(false);
        lent.setNetworkTimeout(Runnable::run, 60_000);
        try (Statement statement = lent.createStatement()) {
          assertThatThrownBy(() -> statement.executeQuery("SELECT * FROM orders"))
              .isInstanceOfSatisfying(
                  SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("54R01"));
        }
      }
      try (Connection lent = pool.getConnection()) {
        assertThat(lent.unwrap(Connection.class)).isSameAs(physical);
        assertThat(physical.getAutoCommit()).isTrue();
        assertThat(physical.getNetworkTimeout()).isZero();
      }
      assertThat(insert(pool, 1).call()).isOne();
    }
  }

  @Test
  void aDeadConnectionIsReplaced() throws Exception {
    try (HikariDataSource pool = pool(1)) {
      try (Connection lent = pool.getConnection()) {
        lent.unwrap(Connection.class).close();
        assertThatThrownBy(lent::createStatement).isInstanceOf(SQLException.class);
      }
      assertThat(insert(pool, 1).call()).isOne();
    }
  }

  private HikariDataSource pool(int size) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setMaximumPoolSize(size);
    return new HikariDataSource(config);
  }

  private static Callable<Integer> insert(HikariDataSource pool, int id) {
    return () -> {
      try (Connection lent = pool.getConnection();
          PreparedStatement insert = lent.prepareStatement(INSERT)) {
        insert.setInt(1, id);
        return insert.executeUpdate();
      }
    };
  }
}
