package io.ringsql.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.session.settings.ClientPolicy;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.server.serve.QueryServer;
import io.ringsql.server.serve.ServerLimits;
import io.ringsql.storage.security.Protection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The URL's zone, and never the JVM's, says what a file's times mean. */
class FileZonesTest extends CommandTest {
  private static final String PARIS = "?timeZone=Europe/Paris";

  /** The last two are the hour that Paris has twice. */
  private static final String FILE =
      """
      k,ts,l,d
      1,2024-06-01 14:00,"[""2024-06-01 14:00""]",2024-06-01 00:00
      2,1 Jan 2024 1:00 PM,,
      3,2024-10-27T00:30:00Z,"[""2024-10-27T00:30:00Z""]",
      4,2024-10-27 02:30:00,,
      """;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void timesAreReadInTheZoneAndWrittenWithTheirOffset(boolean served) throws IOException {
    String columns = " (k INT PRIMARY KEY, ts TIMESTAMP, l LIST<TIMESTAMP>, d DATE)";
    sql("table", "CREATE TABLE a" + columns + "; CREATE TABLE b" + columns);
    ClientPolicy policy =
        new ClientPolicy(
            ConnectionUrl.parse(url() + "?timeZone=Asia/Tokyo", new Properties()), false);
    try (QueryServer server =
        served
            ? new QueryServer(policy, "127.0.0.1:0", Protection.NONE, ServerLimits.DEFAULT)
            : null) {
      String url = served ? "jdbc:ringsql:avatica://" + server.address() : url();
      load(url + PARIS, "a", FILE);
      String inParis = export(url + PARIS, "a");
      assertThat(inParis.lines())
          .containsExactly(
              "k,ts,l,d",
              "1,2024-06-01 14:00:00+02,\"[\"\"2024-06-01 14:00:00+02\"\"]\",2024-06-01",
              "2,2024-01-01 13:00:00+01,,",
              "3,2024-10-27 02:30:00+02,\"[\"\"2024-10-27 02:30:00+02\"\"]\",",
              "4,2024-10-27 02:30:00+01,,");
      String inUtc = export(url, "a");
      assertThat(inUtc.lines())
          .containsExactly(
              "k,ts,l,d",
              "1,2024-06-01 12:00:00,\"[\"\"2024-06-01 12:00:00\"\"]\",2024-06-01",
              "2,2024-01-01 12:00:00,,",
              "3,2024-10-27 00:30:00,\"[\"\"2024-10-27 00:30:00\"\"]\",",
              "4,2024-10-27 01:30:00,,");
      load(url + PARIS, "b", inParis);
      assertThat(export(url, "b")).isEqualTo(inUtc);
      load(url, "b", inParis);
      assertThat(export(url, "b")).isEqualTo(inUtc);
      load(url, "b", inUtc);
      assertThat(export(url, "b")).isEqualTo(inUtc);
    }
  }

  private void load(String url, String table, String content) throws IOException {
    Path file = Files.writeString(folder.resolve("in.csv"), content);
    assertThat(run("import", url, table, file.toString()).err()).isEmpty();
  }

  private String export(String url, String table) throws IOException {
    Path file = folder.resolve("out.csv");
    String query = "SELECT /*+ FULL_SCAN */ * FROM " + table + " ORDER BY k";
    assertThat(run("export", url, query, file.toString()).status()).isZero();
    return Files.readString(file);
  }
}
