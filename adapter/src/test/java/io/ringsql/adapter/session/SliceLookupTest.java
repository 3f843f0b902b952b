package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A query that knows the clustering values it needs must not read the rest of the partition. */
class SliceLookupTest extends SessionFixture {
  private static final int ROWS = 3_000;
  private static final Pattern ROWS_READ = Pattern.compile("rows read: (\\d+)");

  @BeforeEach
  void fill() {
    run("CREATE TABLE wide (p INT, id INT, parent INT, PRIMARY KEY (p, id))");
    run("CREATE TABLE deep (p INT, day INT, id INT, PRIMARY KEY (p, day, id))");
    run("CREATE TABLE liked (who INT, id INT, PRIMARY KEY (who, id))");
    run("INSERT INTO wide SELECT 1, n, n / 2 FROM GENERATE_SERIES(1, " + ROWS + ") AS s(n)");
    run("INSERT INTO deep SELECT 1, n / 2, n FROM GENERATE_SERIES(1, " + ROWS + ") AS s(n)");
    run("INSERT INTO liked VALUES (7, 10), (7, 20), (7, 99999)");
  }

  @Test
  void readsOnlyTheSlicesThatOtherRowsName() {
    String cases =
        """
        SELECT MAX(id) FROM wide WHERE p = 1 => 3000
        SELECT id FROM wide WHERE p = 1 AND id IN (SELECT id FROM wide WHERE p = 1 ORDER BY id LIMIT 2) => 1 / 2
        SELECT id FROM wide WHERE p = 1 AND id IN (SELECT id FROM liked WHERE who = 7) => 10 / 20
        SELECT id FROM wide WHERE p = 1 AND id = ANY (SELECT id FROM liked WHERE who = 7) => 10 / 20
        SELECT id FROM wide WHERE p IN (1, 2) AND id IN (SELECT MAX(id) FROM wide WHERE p = 1) => 3000
        SELECT id FROM wide WHERE p = 1 AND id = (SELECT MIN(id) FROM liked WHERE who = 7) => 10
        SELECT id FROM wide w WHERE p = 1 AND EXISTS (SELECT 1 FROM liked l WHERE who = 7 AND l.id = w.id) => 10 / 20
        SELECT id FROM wide WHERE (p, id) IN (SELECT 1, id FROM liked WHERE who = 7) => 10 / 20
        SELECT id FROM liked WHERE who = 7 AND id IN (SELECT id FROM wide WHERE p = 1) => 10 / 20
        SELECT id FROM liked WHERE who = 7 AND id NOT IN (SELECT id FROM wide WHERE p = 1) => 99999
        SELECT id FROM liked l WHERE who = 7 AND NOT EXISTS (SELECT 1 FROM wide WHERE p = 1 AND id = l.id) => 99999
        SELECT b.id FROM wide a JOIN wide b ON b.p = a.p AND b.id = a.parent WHERE a.p = 1 AND a.id = 500 => 250
        SELECT b.id FROM wide b JOIN wide a ON b.p = a.p AND b.id = a.parent WHERE a.p = 1 AND a.id = 500 => 250
        SELECT b.id FROM wide a LEFT JOIN wide b ON b.p = 1 AND b.id = a.parent WHERE a.p = 1 AND a.id < 3 => NULL / 1
        SELECT c.id FROM wide a, wide b, wide c WHERE a.p = 1 AND b.p = 1 AND c.p = 1 AND a.id = 8 AND b.id = a.parent AND c.id = b.parent => 2
        SELECT b.id FROM (VALUES (1, 250)) a(p, id) JOIN wide b ON b.p = a.p AND b.id = a.id => 250
        SELECT b.id FROM wide b JOIN (VALUES (5, 6)) a(low, high) ON b.id BETWEEN low AND high WHERE p = 1 => 5 / 6
        SELECT b.id FROM UNNEST(ARRAY[4, 5]) a(id) JOIN wide b ON b.id = a.id WHERE p = 1 => 4 / 5
        SELECT w.id FROM liked l JOIN wide w ON w.id = l.id WHERE who = 7 AND p = 1 => 10 / 20
        SELECT w.id FROM wide w JOIN liked l ON w.id = l.id WHERE who = 7 AND p = 1 => 10 / 20
        SELECT d.id FROM deep d JOIN wide a ON d.p = a.p AND day = a.parent WHERE a.p = 1 AND a.id = 8 => 8 / 9
        SELECT id FROM deep WHERE p = 1 AND day = 5 AND id IN (SELECT id FROM liked WHERE who = 7) => 10
        WITH RECURSIVE up(id) AS (SELECT 8 UNION ALL SELECT parent FROM wide JOIN up USING (id) WHERE p = 1) SELECT COUNT(*) FROM up => 5
        """;
    SoftAssertions softly = new SoftAssertions();
    for (String line : cases.lines().toList()) {
      String query = line.substring(0, line.indexOf(" => "));
      String plan = rows("EXPLAIN ANALYZE " + query);
      long read =
          ROWS_READ.matcher(plan).results().mapToLong(m -> Long.parseLong(m.group(1))).sum();
      softly.assertThat(read).as("%s: %s", query, plan).isBetween(1L, 20L);
      softly
          .assertThat(rows(query + " ORDER BY 1 NULLS FIRST"))
          .as(query)
          .isEqualTo(line.substring(query.length() + 4));
    }
    softly.assertAll();
  }

  @Test
  void joinsTwoWholePartitionsWithoutLookups() {
    String query =
        "SELECT COUNT(*) FROM wide a JOIN wide b ON b.p = a.p AND b.id = a.parent WHERE a.p = 1";
    assertThat(rows("EXPLAIN " + query)).doesNotContain("Lookup");
    assertThat(rows(query)).isEqualTo("2999");
  }

  @Test
  void writesChangeOnlyThoseRows() {
    String liked = " WHERE p = 1 AND id IN (SELECT id FROM liked WHERE who = 7)";
    assertThat(count("UPDATE wide SET parent = -1" + liked)).isEqualTo(2);
    assertThat(count("UPDATE wide SET parent = parent - 1" + liked)).isEqualTo(2);
    assertThat(rows("SELECT id FROM wide WHERE p = 1 AND parent = -2")).isEqualTo("10 / 20");
    assertThat(count("DELETE FROM wide" + liked)).isEqualTo(2);
    assertThat(count("DELETE FROM wide w USING (VALUES (5)) v(id) WHERE p = 1 AND w.id = v.id"))
        .isEqualTo(1);
    assertThat(rows("SELECT COUNT(*) FROM wide WHERE p = 1")).isEqualTo("2997");
  }
}
