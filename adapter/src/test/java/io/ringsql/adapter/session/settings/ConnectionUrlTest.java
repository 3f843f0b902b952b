package io.ringsql.adapter.session.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.error.RingSqlException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionUrlTest {
  private static ConnectionUrl parse(String rest) {
    return ConnectionUrl.parse("jdbc:ringsql:" + rest, new Properties());
  }

  @Test
  void aBareUrlHasTheSafeDefaults() {
    assertThat(parse("ring://a").settings())
        .isEqualTo(Settings.DEFAULTS)
        .isEqualTo(
            new Settings(
                null,
                null,
                Duration.ofSeconds(10),
                false,
                ZoneId.of("UTC"),
                ConsistencyLevel.QUORUM,
                WriteMode.UPSERT,
                ScanPolicy.REJECT,
                ScanTables.NONE,
                Long.MAX_VALUE,
                Long.MAX_VALUE,
                Long.MAX_VALUE,
                10L << 30,
                true,
                Protocol.JDBC,
                Map.of(),
                Account.UNLIMITED,
                null));
  }

  @Test
  void readsEveryPartOfARingUrl() {
    ConnectionUrl url =
        parse(
            "ring://a:1,[::1]:2,c/Air?TIMEOUT=500ms&readonly=TRUE&consistency=local_one&fullScan=warn"
                + "&timeZone=asia/tokyo&maxReadRows=9&maxSpill=0"
                + "&maxScanRows=7&maxQueryMemory=2MiB&pushdown=false&user=ann&password=a+b%26c&tls=true");

    assertThat(url.target())
        .isEqualTo(
            new StoreTarget(
                "ring",
                "a:1,[::1]:2,c",
                Map.of("user", "ann", "password", "a+b&c", "tls", "true")));
    assertThat(url.settings())
        .isEqualTo(
            new Settings(
                "air",
                "ann",
                Duration.ofMillis(500),
                true,
                ZoneId.of("Asia/Tokyo"),
                ConsistencyLevel.LOCAL_ONE,
                WriteMode.UPSERT,
                ScanPolicy.WARN,
                ScanTables.NONE,
                7,
                9,
                2 << 20,
                0,
                false,
                Protocol.JDBC,
                Map.of(),
                Account.UNLIMITED,
                null));
    assertThat(url.toString()).doesNotContain("password", "a+b");
  }

  @Test
  void spellingsOfOneFolderAreOneTarget() {
    assertThat(parse("embedded:./x/../data?tls=false&user=").target())
        .isEqualTo(new StoreTarget("embedded", Path.of("data").toAbsolutePath().toString()));
  }

  @Test
  void theUrlOverridesPropertiesWhoseUnknownNamesAreIgnored() {
    Properties properties = new Properties();
    properties.putAll(Map.of("READONLY", true, "fullScan", "allow", "ApplicationName", "tool"));

    Settings settings =
        ConnectionUrl.parse("jdbc:ringsql:ring://a?fullScan=warn", properties).settings();

    assertThat(settings.readOnly()).isTrue();
    assertThat(settings.fullScan()).isEqualTo(ScanPolicy.WARN);
  }

  @ParameterizedTest
  @CsvSource({
    "air,airports,true",
    "air,flights,false",
    "dim,any,true",
    "Odd,a.b,true",
    "odd,a.b,false"
  })
  void scanTablesNamesTablesAndKeyspaces(String keyspace, String table, boolean allowed) {
    Settings settings = parse("ring://a?scanTables=AIR.Airports, dim.*,\"Odd\".\"a.b\"").settings();

    assertThat(settings.scanTables().allows(keyspace, table)).isEqualTo(allowed);
  }

  @ParameterizedTest
  @CsvSource({
    "ring://a?fulscan=allow, HY024, fulscan",
    "ring://a?fullScan=yes, HY024, reject",
    "ring://a?readOnly=1, HY024, readOnly",
    "ring://a?readOnly, HY024, no value",
    "ring://a?timeout=0, HY024, timeout",
    "ring://a?maxScanRows=-1, HY024, maxScanRows",
    "ring://a?maxQueryMemory=999999999999999999GB, HY024, maxQueryMemory",
    "ring://a?scanTables=airports, HY024, keyspace.table",
    "ring://, 08001, Malformed",
    "embedded:, 08001, Malformed",
    "ring://ann:hunter2@a, 08001, Malformed",
    "ring://a;password=hunter2, 08001, Malformed",
    "embedded:data;password=hunter2, HY024, ?a=1&b=2",
    "ring://a?user=ann;password=hunter2, HY024, ?a=1&b=2",
    "ring://a?password=x&hunter2, HY024, %26",
    "ring://a?password=hunter2%, HY024, %25"
  })
  void aMistakeIsNamedAndAPasswordIsNot(String rest, String state, String named) {
    assertThatThrownBy(() -> parse(rest))
        .isInstanceOfSatisfying(
            RingSqlException.class, e -> assertThat(e.state().code()).isEqualTo(state))
        .hasMessageContaining(named)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }
}
