package io.ringsql.testing.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.type.postgres.PgColumnType;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.testing.serve.TestServer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Gives the same values and COPY statements to PostgreSQL and to us, and compares the bytes. */
@Tag("postgres")
class CopyDifferentialTest {
  private static final int ROWS = 3000;
  private static final String TEXT_PARTS = "ab,|\"'\\.N \t\n\r\b{}é";

  private static TestPostgres postgres;
  private static TestServer server;
  private static CopyClient theirs;
  private static CopyClient ours;

  private final Random random = new Random(18);

  @BeforeAll
  static void start(@TempDir Path theirFolder, @TempDir Path ourFolder) throws Exception {
    postgres = new TestPostgres(theirFolder);
    server = new TestServer(ourFolder);
    theirs = new CopyClient(postgres.connect());
    ours = new CopyClient(DriverManager.getConnection(server.postgresUrl()));
    for (CopyClient client : List.of(theirs, ours)) {
      client.run(
          "CREATE TABLE v (k INT, c INT, b BOOLEAN, i BIGINT, f REAL, d DOUBLE PRECISION, n NUMERIC, t TEXT, x BYTEA, u UUID, a INET,"
              + " day DATE, tm TIME, ts TIMESTAMPTZ(3), iv %s, l TEXT[], PRIMARY KEY (k, c))"
                  .formatted(client.equals(ours) ? "DURATION" : "INTERVAL"));
      client.run("CREATE TABLE w (a TEXT, b TEXT)");
    }
    ours.run("SET fullScan = allow");
  }

  @AfterAll
  static void stop() throws Exception {
    ours.connection().close();
    theirs.connection().close();
    server.close();
    postgres.close();
  }

  @Test
  void typesAreAsInPgType() throws Exception {
    for (PgType type : PgType.values()) {
      PgType array = type.array();
      assertThat(
              theirs.text(
                  "COPY (SELECT typname, typlen, typcategory, typarray, typispreferred::text, (typtype = 'p')::text, (typcollation > 0)::text,"
                      + " format_type(oid, -1) FROM pg_type WHERE oid = "
                      + type.oid()
                      + ") TO STDOUT"))
          .isEqualTo(
              Stream.of(
                      type.typeName(),
                      type.length(),
                      type.category(),
                      array == null ? 0 : array.oid(),
                      type.isPreferred(),
                      type.isPseudo(),
                      type.isCollatable(),
                      new PgColumnType(type, -1).sqlName())
                  .map(String::valueOf)
                  .collect(joining("\t", "", "\n")));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "America/St_Johns", "Asia/Kolkata"})
  void valuesHaveTheSameForms(String zone) throws Exception {
    random.setSeed(zone.hashCode());
    String input = IntStream.range(0, ROWS).mapToObj(this::row).collect(joining());
    for (CopyClient client : List.of(theirs, ours)) {
      client.run("SET TIME ZONE '" + zone + "'");
      client.run("TRUNCATE v");
      client.load("COPY v FROM STDIN CSV", input);
    }
    String all = "COPY (SELECT * FROM v WHERE k = 1 ORDER BY c) TO STDOUT ";
    for (String form : List.of("", "CSV HEADER", "BINARY", "CSV QUOTE '''' ESCAPE '\\' NULL 'a'")) {
      byte[] expected = theirs.bytes(all + form);
      assertSameLines(ours.bytes(all + form), expected);
      ours.run("TRUNCATE v");
      ours.load("COPY v FROM STDIN " + form, expected, 1000);
      assertSameLines(ours.bytes(all), theirs.bytes(all));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(DELIMITER ',')",
        "CSV",
        "CSV ESCAPE '\\' NULL 'N' FORCE NULL a FORCE NOT NULL b"
      })
  void oddInputIsReadOrRefusedAlike(String options) throws Exception {
    String parts = "aN1x,\"\"\\\\\n\r";
    for (int i = 0; i < 400; i++) {
      String input = text(parts, 4) + "," + text(parts, 4) + pick("\n", "\r\n");
      assertThat(outcome(ours, options, input))
          .as(ValueText.quote(input))
          .isEqualTo(outcome(theirs, options, input));
    }
  }

  private static String outcome(CopyClient client, String options, String input) throws Exception {
    client.run("BEGIN");
    try {
      client.load("COPY w FROM STDIN " + options, input.getBytes(UTF_8), 2);
      return client.text("COPY w TO STDOUT").lines().sorted().collect(joining("\n"));
    } catch (SQLException e) {
      return e.getSQLState();
    } finally {
      client.run("ROLLBACK");
    }
  }

  private static void assertSameLines(byte[] actual, byte[] expected) {
    Iterator<String> lines = new String(actual, ISO_8859_1).lines().iterator();
    new String(expected, ISO_8859_1)
        .lines()
        .forEach(line -> assertThat(lines.next()).isEqualTo(line));
    assertThat(Arrays.mismatch(actual, expected)).isEqualTo(-1);
  }

  private String row(int number) {
    byte[] bytes = new byte[random.nextInt(5)];
    random.nextBytes(bytes);
    int sign = random.nextBoolean() ? 1 : -1;
    Stream<Object> values =
        Stream.of(
            random.nextBoolean(),
            random.nextLong() >> random.nextInt(64),
            pick(
                Float.intBitsToFloat(random.nextInt()),
                (float) roundNumber(),
                (float) Math.scalb(1.0, random.nextInt(-149, 128))),
            pick(
                Double.longBitsToDouble(random.nextLong()),
                roundNumber(),
                Math.scalb(1.0, random.nextInt(-1074, 1024))),
            BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(-9, 30)),
            text(TEXT_PARTS, 5),
            "\\x" + HexFormat.of().formatHex(bytes),
            new UUID(random.nextLong(), random.nextLong()),
            pick(
                "10.0.0." + random.nextInt(256),
                Stream.generate(() -> pick("0", "0", "0", "1", "ffff"))
                    .limit(8)
                    .collect(joining(":"))),
            date(),
            clock(6),
            date().replaceFirst("(?= BC|$)", " " + clock(3) + pick("", "+00", "-03:30")),
            String.format(
                Locale.ROOT,
                "%d mons %d days %s%s",
                sign * random.nextInt(26),
                sign * random.nextInt(3),
                sign < 0 ? "-" : "",
                pick("0:00", clock(6))),
            Stream.generate(
                    () ->
                        '"'
                            + pick("null", text(TEXT_PARTS, 3)).replaceAll("[\"\\\\]", "\\\\$0")
                            + '"')
                .limit(random.nextInt(1, 4))
                .collect(joining(",", "{", "}")));
    return values
        .map(
            value ->
                random.nextInt(20) == 0 ? "" : '"' + value.toString().replace("\"", "\"\"") + '"')
        .collect(joining(",", "1," + number + ",", "\n"));
  }

  private double roundNumber() {
    return Double.parseDouble(random.nextInt(-999, 1000) + "e" + random.nextInt(-8, 25));
  }

  /** The two sides' rules for zones differ in their early changes, which are left out. */
  private String date() {
    int year =
        pick(random.nextInt(1, 1800), random.nextInt(1972, 2100), random.nextInt(2100, 200_000));
    return String.format(
        Locale.ROOT,
        "%04d-%02d-%02d%s",
        year,
        random.nextInt(1, 13),
        random.nextInt(1, 29),
        year < 1800 ? pick("", " BC") : "");
  }

  private String clock(int digits) {
    return LocalTime.ofSecondOfDay(random.nextInt(86_400)).format(DateTimeFormatter.ISO_LOCAL_TIME)
        + ".0"
        + text("0019", digits - 1);
  }

  private String text(String parts, int maxLength) {
    return random
        .ints(random.nextInt(maxLength + 1), 0, parts.length())
        .mapToObj(i -> parts.substring(i, i + 1))
        .collect(joining());
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
