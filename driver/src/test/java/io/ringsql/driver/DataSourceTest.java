package io.ringsql.driver;

import static io.ringsql.driver.EmbeddedTest.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.session.settings.Property;
import java.beans.PropertyDescriptor;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataSourceTest {
  private final RingDataSource source = new RingDataSource();
  @TempDir Path folder;

  @Test
  void everyConnectionPropertyIsABeanPropertyOfItsOwn() throws Exception {
    for (Property changed : Property.values()) {
      RingDataSource fresh = new RingDataSource();
      PropertyDescriptor bean = new PropertyDescriptor(changed.key(), RingDataSource.class);
      Object value =
          bean.getPropertyType() == boolean.class
              ? !Boolean.parseBoolean(changed.defaultValue())
              : "given";
      bean.getWriteMethod().invoke(fresh, value);

      for (Property read : Property.values()) {
        Object found =
            new PropertyDescriptor(read.key(), RingDataSource.class).getReadMethod().invoke(fresh);
        String unset =
            read == Property.TIME_ZONE ? ZoneId.systemDefault().getId() : read.defaultValue();
        assertThat(String.valueOf(found))
            .as(read.key())
            .isEqualTo(String.valueOf(read == changed ? value : unset));
      }
    }
  }

  @Test
  void propertiesReachTheConnectionAndTheUrlWins() throws SQLException {
    source.setUrl("jdbc:ringsql:embedded:" + folder + "?keyspace=public");
    source.setKeyspace("missing");
    source.setReadOnly(true);
    source.setLoginTimeout(600);

    try (Connection connection = source.getConnection()) {
      assertThat(connection.getSchema()).isEqualTo("public");
      assertThat(connection.isReadOnly()).isTrue();
    }
    source.setFullScan("maybe");
    assertFails("HY024", source::getConnection);
  }

  @Test
  void aUserGivenOnConnectingDoesNotGetTheBeansPassword() throws SQLException {
    StallingStores.Control store = new StallingStores.Control(folder);
    source.setUrl(store.url);
    source.setUser("ann");
    source.setPassword("hers");

    source.getConnection().close();
    assertThat(store.openedWith.options()).isEqualTo(Map.of("user", "ann", "password", "hers"));
    source.getConnection("bo", null).close();
    assertThat(store.openedWith.options()).isEqualTo(Map.of("user", "bo"));
  }

  @Test
  void aMissingOrForeignUrlIsRefused() {
    assertFails("08001", source::getConnection);
    source.setUrl("jdbc:other:x");
    assertFails("08001", source::getConnection);
  }

  @Test
  void aConnectionThatComesAfterTheLoginTimeoutIsClosed() throws Exception {
    StallingStores.Control store = new StallingStores.Control(folder);
    store.reachable = new CompletableFuture<>();
    source.setUrl(store.url);
    source.setLoginTimeout(1);

    assertFails("HYT00", source::getConnection);

    store.reachable.complete(null);
    assertThat(store.storeClosed).succeedsWithin(2, TimeUnit.MINUTES);
  }
}
