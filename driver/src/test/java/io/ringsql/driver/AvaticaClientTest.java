package io.ringsql.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.settings.ConnectionUrl;
import io.ringsql.driver.meta.RingMeta;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.Calendar;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.remote.LocalJsonService;
import org.apache.calcite.avatica.remote.LocalService;
import org.apache.calcite.avatica.remote.Service;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drives the Meta with Avatica's own client, through its JSON messages. */
class AvaticaClientTest extends EmbeddedTest {
  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor();

  private Connection client;

  /** Avatica makes this class by its name. */
  public static final class InProcess implements Service.Factory {
    @Override
    public Service create(AvaticaConnection connection) {
      RingMeta meta =
          new RingMeta(
              sent -> Session.open(ConnectionUrl.parse(sent.get("store"), new Properties())),
              TIMER);
      return new LocalJsonService(new LocalService(meta));
    }
  }

  @BeforeEach
  void connectClient() throws SQLException {
    Properties properties = new Properties();
    properties.putAll(Map.of("factory", InProcess.class.getName(), "store", url()));
    client =
        new org.apache.calcite.avatica.remote.Driver().connect("jdbc:avatica:remote:", properties);
  }

  @AfterEach
  void disconnectClient() throws SQLException {
    client.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 100})
  void aResultArrivesWholeInFramesOfAnySize(int fetchSize) throws SQLException {
    fill(1_100);
    PreparedStatement select = client.prepareStatement("SELECT c FROM t WHERE k = ?");
    select.setFetchSize(fetchSize);
    select.setInt(1, 1);

    assertThat(rows(select.executeQuery()))
        .isEqualTo(IntStream.range(0, 1_100).mapToObj(String::valueOf).toList());
  }

  @Test
  void valuesSurviveBothWays() throws SQLException {
    Calendar utc = Calendar.getInstance(TimeZone.getTimeZone("UTC"), Locale.ROOT);
    Timestamp moment = Timestamp.from(Instant.parse("2024-07-01T02:30:00.123Z"));
    String id = "123e4567-e89b-42d3-a456-426614174000";
    client
        .createStatement()
        .execute(
            "CREATE TABLE kinds (k UUID PRIMARY KEY, t TIMESTAMP, b BLOB, d DECIMAL, day_of DATE)");
    PreparedStatement insert =
        client.prepareStatement(
            "INSERT INTO kinds (k, t, b, d, day_of) VALUES (?, ?, ?, ?, DATE '2024-03-10')");
    insert.setString(1, id);
    insert.setTimestamp(2, moment, utc);
    insert.setBytes(3, new byte[] {1, -1});
    insert.setBigDecimal(4, new BigDecimal("12345678901234567890.125"));
    insert.addBatch();
    assertThat(insert.executeBatch()).containsExactly(1);

    ResultSet row =
        client.createStatement().executeQuery("SELECT k, t, b, d, day_of FROM kinds LIMIT 1");

    assertThat(row.next()).isTrue();
    assertThat(row.getString(1)).isEqualTo(id);
    assertThat(row.getTimestamp(2, utc)).isEqualTo(moment);
    assertThat(row.getBytes(3)).containsExactly(1, -1);
    assertThat(row.getBigDecimal(4)).isEqualTo("12345678901234567890.125");
    assertThat(row.getString(5)).isEqualTo("2024-03-10");
  }

  @Test
  void countsTheCatalogAndTheGuardReachTheClient() throws SQLException {
    Statement remote = client.createStatement();

    assertThat(remote.executeUpdate("INSERT INTO t (k, c) VALUES (1, 1), (2, 2)")).isEqualTo(2);
    assertThat(rows(client.getMetaData().getColumns(null, null, "t", null), "COLUMN_NAME"))
        .containsExactly("k", "c", "v");
    assertThatThrownBy(() -> remote.executeQuery("SELECT * FROM t"))
        .hasMessageContaining("FULL_SCAN");
    remote.setMaxRows(1);
    assertThat(rows(remote.executeQuery("SELECT * FROM t"))).hasSize(1);
  }
}
