package io.ringsql.adapter.session.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.storage.error.RingSqlException;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NearMissesTest {
  private static final ClientPolicy SERVER = new ClientPolicy(parse("", Map.of()), false);

  @ParameterizedTest
  @CsvSource({
    "ssl, true, tls=true",
    "ssl, '', tls=true",
    "SSL, 1, tls=true",
    "sslmode, require, tls=true",
    "sslMode, VERIFY_CA, tls=true",
    "useSSL, true, tls=true",
    "ssl.enabled, true, tls=true",
    "encrypt, true, tls=true",
    "tsl, true, tls=true",
    "sslrootcert, hunter2, truststore",
    "truststore-password, hunter2, truststorePassword",
    "read_only, true, readOnly",
    "read-only, true, readOnly",
    "raedOnly, true, readOnly",
    "ringsql.readOnly, true, readOnly",
    "username, ann, user",
    "usre, ann, user",
    "pasword, hunter2, password",
    "pwd, hunter2, password",
    "time_zone, UTC, timeZone",
    "serverTimezone, UTC, timeZone",
    "full_scan, reject, fullScan",
    "localDatacenter, dc1, datacenter",
    "consistancy, ONE, consistency",
    "consistencyLevel, ONE, consistency",
    "currentSchema, air, keyspace",
    "max_read_rows, 5, maxReadRows",
    "maxScanRow, 5, maxScanRows",
    "timout, 5, timeout"
  })
  void aNearMissIsRefusedWithTheRightName(String name, String value, String right) {
    assertThatThrownBy(() -> parse("", Map.of(name, value)))
        .isInstanceOfSatisfying(
            RingSqlException.class, e -> assertThat(e.state().code()).isEqualTo("HY024"))
        .hasMessageContainingAll("'" + name + "'", "Write " + right + " instead")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void noPropertyIsANearMissOfAnother() {
    for (Property property : Property.values()) {
      assertThat(NearMisses.meantBy(property.key() + "_")).contains(property);
    }
  }

  @Test
  void aNearMissIsFoundAmongDefaultsAndValuesThatAreNotText() {
    Properties defaults = new Properties();
    defaults.setProperty("read_only", "true");

    assertThatThrownBy(() -> ConnectionUrl.parse("jdbc:ringsql:ring://a", new Properties(defaults)))
        .hasMessageContaining("readOnly");
    assertThatThrownBy(() -> parse("", Map.of("ssl", true))).hasMessageContaining("tls=true");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ApplicationName url driver dbtable query path numPartitions fetchsize batchsize",
        "queryTimeout loginTimeout connectTimeout socketTimeout isolationLevel pushDownPredicate",
        "pushDownLimit sessionInitStatement principal dataSourceName cachePrepStmts poolName",
        "autoCommit remarks remarksReporting useInformationSchema @dbeaver-show-all-dbs@ catalog",
        "serialization authentication avatica_user avatica_password fetch_size accessLevel",
        "hostname_verification transparent_reconnection user.name user.dir user.timezone use_client_side_lb",
        "spark.sql.session.timeZone oracle.jdbc.timezoneAsRegion charSet database host port ttl"
      })
  void whatToolsAddIsIgnored(String names) {
    for (String name : names.split(" ", -1)) {
      assertThat(parse("", Map.of(name, "x")).settings()).isEqualTo(Settings.DEFAULTS);
      assertThat(SERVER.admit(Map.of(name, "x"), null, Protocol.JDBC).settings())
          .isEqualTo(SERVER.admit(Map.of(), null, Protocol.JDBC).settings());
    }
  }

  @Test
  void aNearMissThatAsksForWhatHoldsIsTaken() {
    assertThat(parse("", Map.of("ssl", "false", "sslmode", "disable", "read_only", "")).settings())
        .isEqualTo(Settings.DEFAULTS);
    assertThat(
            parse("?tls=true&user=ann", Map.of("sslmode", "require", "username", "ann"))
                .target()
                .options())
        .isEqualTo(Map.of("tls", "true", "user", "ann"));
    assertThat(parse("?tls=true", Map.of("ssl", "false")).target().options()).containsKey("tls");
    assertThatThrownBy(() -> parse("?readOnly=false", Map.of("read_only", "true")))
        .hasMessageContaining("readOnly");
  }

  @Test
  void avaticasNamesAreTaken() {
    assertThat(parse("", Map.of("truststore_password", "p")).target().options())
        .containsEntry("truststorepassword", "p");
    assertThat(parse("", Map.of("schema", "Air")).settings().keyspace()).isEqualTo("air");
    assertThat(parse("/dim", Map.of("schema", "air")).settings().keyspace()).isEqualTo("dim");
  }

  @Test
  void aUrlsUnknownNameGetsTheNearest() {
    assertThatThrownBy(() -> parse("?sslmode=require", Map.of()))
        .hasMessageContaining("Did you mean tls?");
  }

  @Test
  void aServerRefusesThemToo() {
    assertThatThrownBy(() -> SERVER.admit(Map.of("read_only", "true"), null, Protocol.JDBC))
        .hasMessageContaining("Write readOnly");
    for (String name : new String[] {"ssl", "tls"}) {
      assertThatThrownBy(() -> SERVER.admit(Map.of(name, "true"), null, Protocol.JDBC))
          .hasMessageContaining("https URL");
    }
    assertThat(SERVER.admit(Map.of("user", "bo"), null, Protocol.JDBC).settings().user()).isNull();
  }

  private static ConnectionUrl parse(String rest, Map<String, ?> given) {
    Properties properties = new Properties();
    properties.putAll(given);
    return ConnectionUrl.parse("jdbc:ringsql:ring://a" + rest, properties);
  }
}
