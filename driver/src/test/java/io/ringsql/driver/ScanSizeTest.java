package io.ringsql.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** How the guard treats tables of different sizes. */
class ScanSizeTest extends EmbeddedTest {
  @Test
  void aRejectionGivesTheSizeAndOffersScannableOnlyForASmallTable() throws SQLException {
    fill(123);
    assertThatThrownBy(() -> query("SELECT COUNT(*) FROM t"))
        .hasMessageContainingAll(
            "would read about 120 rows (",
            " kB)",
            "run ALTER TABLE public.t WITH scannable = true");
    assertThatThrownBy(() -> statement.execute("DELETE FROM t"))
        .hasMessageContaining("about 120 rows")
        .hasMessageNotContaining("scannable");

    fill(12_000);
    assertThatThrownBy(() -> query("SELECT COUNT(*) FROM t"))
        .hasMessageContaining("about 12,000 rows")
        .hasMessageNotContaining("scannable");
    assertThatThrownBy(() -> query("SELECT * FROM t LIMIT 11000"))
        .hasMessageContaining("about 11,000 rows.");
    assertThatThrownBy(() -> query("SELECT DISTINCT k FROM t"))
        .hasMessageContaining("about 1 row.")
        .hasMessageNotContaining("scannable");
    assertThat(
            query(
                "SELECT estimated_rows, estimated_partitions, estimated_bytes - largest_partition_bytes FROM system.tables"))
        .containsExactly("12000|1|0");
  }

  @Test
  void aPreparedScanIsRejectedOnceAnotherConnectionTurnsScannableOff() throws SQLException {
    statement.execute("ALTER TABLE t WITH scannable = true");
    try (Connection other = DriverManager.getConnection(url());
        PreparedStatement count = other.prepareStatement("SELECT COUNT(*) FROM t")) {
      assertThat(rows(count.executeQuery())).containsExactly("0");
      statement.execute("ALTER TABLE t WITH scannable = false");
      assertThatThrownBy(count::executeQuery)
          .hasMessageContaining("Full scan of public.t rejected");
    }
  }

  @Test
  void theDocumentedUrlLetsAToolBrowseWithoutALimit() throws IOException, SQLException {
    Matcher documented =
        Pattern.compile("(?m)^    jdbc:ringsql:\\S+(\\?\\S*maxReadRows=(\\d+))$")
            .matcher(Files.readString(Path.of("../docs/bi-tools.md")));
    assertThat(documented.find()).isTrue();
    int bound = Integer.parseInt(documented.group(2));
    fill(bound + 1);

    try (Connection tool = DriverManager.getConnection(url() + documented.group(1));
        PreparedStatement browse = tool.prepareStatement("SELECT * FROM \"public\".\"t\"")) {
      assertThat(
              rows(
                  tool.createStatement()
                      .executeQuery("SELECT * FROM \"public\".\"t\" WHERE 0 = 1")))
          .isEmpty();
      ResultSet grid = browse.executeQuery();
      assertThat(browse.getWarnings().getSQLState()).isEqualTo("01R01");
      for (int row = 0; row < bound / 2; row++) {
        assertThat(grid.next()).isTrue();
      }
      assertThatThrownBy(() -> rows(grid))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("54R02"));
      assertThat(query("SELECT estimated_rows FROM system.tables"))
          .singleElement()
          .satisfies(rows -> assertThat(Integer.parseInt(rows)).isBetween(bound / 4, bound * 4));
    }
  }
}
