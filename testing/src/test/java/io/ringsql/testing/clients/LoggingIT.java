package io.ringsql.testing.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.logging.Handler;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;

class LoggingIT extends ShopTest {
  @Test
  void aHandlerHearsOfAFlaggedScan() throws SQLException {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    Handler handler = new StreamHandler(log, new SimpleFormatter());
    Logger logger = Logger.getLogger("io.ringsql");
    logger.addHandler(handler);
    try (Statement statement = connection.createStatement()) {
      statement.executeQuery("SELECT /*+ FULL_SCAN */ * FROM orders").close();
    } finally {
      logger.removeHandler(handler);
      handler.close();
    }
    assertThat(log.toString(UTF_8)).contains("Full scan of public.orders");
  }
}
