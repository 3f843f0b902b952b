package io.ringsql.storage.cassandra;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.Row;
import org.junit.jupiter.api.Test;

class TestCassandraTest {
  @Test
  void theServerIsTheVersionThatTheManualNames() {
    Row local =
        TestCassandra.shared().session().execute("SELECT release_version FROM system.local").one();

    assertThat(local.getString(0)).isEqualTo(TestCassandra.isBefore5() ? "4.1.10" : "5.0.9");
  }
}
