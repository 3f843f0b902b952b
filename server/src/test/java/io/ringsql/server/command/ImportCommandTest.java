package io.ringsql.server.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImportCommandTest extends CommandTest {
  private static final String SELECT = "SELECT k, c, v, d FROM t WHERE k = 'a'";

  @BeforeEach
  void createTable() {
    sql("table", "CREATE TABLE t (k TEXT, c INT, v TEXT, d DATE, PRIMARY KEY (k, c))");
  }

  private Outcome load(String name, byte[] content, String... options) throws IOException {
    Path file = Files.write(folder.resolve(name), content);
    return run(
        Stream.concat(Stream.of("import", url(), "Public.T", file.toString()), Stream.of(options))
            .toArray(String[]::new));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "k,c,v,d\na,1,\"é,\n\",2024-01-02\na,2,\"\",\na,3,,\n",
        "\uFEFF\"K\", C ,v,d\r\n\r\na,1,\"é,\n\",2024-01-02 00:00:00\r\n,,,\r\na,2,\"\",\"\"\r\na,3,,",
        "k, c, v, d\n a , 1, \"é,\n\", 2024-01-02\n  \na, 2, \"\", \na, 3, , \n",
        "d,v,c,k\n2024-01-02,\"é,\n\",1,a\n,\"\",2,a\n,,3,a\n\n"
      })
  void aFileLoadsHoweverItWasSaved(String content) throws IOException {
    assertThat(load("in.csv", content.getBytes(UTF_8)).out())
        .containsExactly("Loaded 3 rows into public.t");

    assertThat(sql("csv", SELECT))
        .containsExactly("k,c,v,d", "a,1,\"é,", "\",2024-01-02", "a,2,\"\",", "a,3,,");
  }

  @Test
  void aCompressedFileOfSeveralBatchesLoadsUnlessItIsCutShort() throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(compressed)) {
      gzip.write(
          IntStream.rangeClosed(1, 25_000)
              .mapToObj(c -> "a," + c)
              .collect(joining("\n", "k,c\n", ""))
              .getBytes(UTF_8));
    }
    String total = "SELECT COUNT(*) AS n, MAX(c) AS most FROM t WHERE k = 'a'";

    assertFails(
        load("in.csv.gz", Arrays.copyOf(compressed.toByteArray(), compressed.size() - 20)),
        "Cannot read");
    assertThat(sql("csv", total)).containsExactly("n,most", "0,");

    assertThat(load("in.csv.gz", compressed.toByteArray()).status()).isZero();
    assertThat(sql("csv", total)).containsExactly("n,most", "25000,25000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          k,c,v/a,1,"x/y"/a,two,z      | line 4, column c: 'two'
          k,c/a,1/a,1.5                | line 3, column c: '1.5'
          k,c/a,1/a,3000000000         | line 3, column c: 3000000000
          k,c/a,1/a,                   | line 3, column c: the field is empty
          k,c/a,1/"",2                 | line 3: The partition key 'k' of public.t cannot be empty
          k,c,d/a,1,03.04.2024         | line 2, column d: '03.04.2024'
          k,c,d/a,1,2024-01-02 10:00   | has a time of day
          k,c/a,1/a,2,3                | line 3: the header names 2 columns, but this row has 3
          k,c/a,1/"a,2                 | line 3: a quoted field is not closed
          k,c/a,1/a,2/a,01             | line 4: the primary key ('a', 1) is also on line 2
          k:c/a:1                      | --delimiter
          k,v/a,x                      | lacks the key column c
          k,c,C/a,1,2                  | column c twice
          k,c,v/a,1,é                  | not UTF-8
          /                            | is empty
          """)
  void aBadFileLoadsNothingAndSaysWhy(String lines, String cause) throws IOException {
    assertFails(
        load("in.csv", lines.replace('/', '\n').getBytes(ISO_8859_1)),
        "in.csv",
        cause,
        "Nothing was loaded");

    assertThat(sql("csv", SELECT)).containsExactly("k,c,v,d");
  }

  @Test
  void quotedSpacesAreKept() throws IOException {
    assertThat(load("in.csv", "k,c,v\na,1,\" x \"\n".getBytes(UTF_8)).status()).isZero();

    assertThat(sql("csv", SELECT)).containsExactly("k,c,v,d", "a,1,\" x \",");
  }

  @Test
  void aValueOverTheLimitLoadsNothing() throws IOException {
    assertFails(
        load("in.csv", ("k,c,v\na,1,x\na,2," + "x".repeat(9 << 20)).getBytes(UTF_8)),
        "line 3",
        "8 MiB",
        "Nothing was loaded");
  }

  @Test
  void clusteringValuesThatAreTooLongTogetherLoadNothing() throws IOException {
    sql("table", "DROP TABLE t; CREATE TABLE t (k INT, a TEXT, b TEXT, PRIMARY KEY (k, a, b))");
    String half = "x".repeat(40_000);

    assertFails(
        load("in.csv", ("k,a,b\n1,a,b\n2," + half + "," + half).getBytes(UTF_8)),
        "line 3",
        "65,535 bytes for a key",
        "Nothing was loaded");
  }

  @ParameterizedTest
  @ValueSource(strings = {"FLOAT", "REAL", "DOUBLE", "DECIMAL"})
  void bothZerosAreOneKey(String type) throws IOException {
    sql("table", "DROP TABLE t; CREATE TABLE t (k INT, c " + type + ", PRIMARY KEY (k, c))");

    assertFails(load("in.csv", "k,c\n1,0\n1,-0.0\n".getBytes(UTF_8)), "is also on line 2");
  }

  @Test
  void aMistypedFolderIsNotCreated() {
    Path typo = folder.resolve("stroe");
    String url = "jdbc:ringsql:embedded:" + typo;

    assertFails(run("status", url), "stroe does not exist");
    assertThat(typo).doesNotExist();
  }

  @Test
  void aNewTableStartsItsStore() throws IOException {
    Path file = Files.writeString(folder.resolve("in.csv"), "k,c\na,1\n");
    String url = "jdbc:ringsql:embedded:" + folder.resolve("first");

    assertThat(run("import", url, "t", file.toString(), "--key", "k").out())
        .endsWith("Loaded 1 row into public.t");
  }

  @Test
  void theLastRowWinsAmongManyPartitions() throws IOException {
    StringBuilder file = new StringBuilder("k,c,v\n");
    for (int row = 0; row < 9000; row++) {
      file.append("key").append(row % 3000).append(",1,round").append(row / 3000).append('\n');
    }

    assertThat(load("in.csv", file.toString().getBytes(UTF_8), "--last-wins").status()).isZero();

    assertThat(sql("csv", "SELECT /*+ FULL_SCAN */ v, COUNT(*) AS n FROM t GROUP BY v"))
        .containsExactly("v,n", "round2,3000");
  }

  @Test
  void aSequenceNumbersRowsInTheOrderOfTheFile() throws IOException {
    sql("csv", "CREATE TABLE numbered (k INT PRIMARY KEY, n SERIAL)");
    Path file = Files.writeString(folder.resolve("in.csv"), "k\n1\n2\n3\n4\n5\n6\n7\n8\n");

    assertThat(run("import", url(), "numbered", file.toString()).status()).isZero();

    assertThat(sql("csv", "SELECT /*+ FULL_SCAN */ COUNT(*) AS same FROM numbered WHERE k = n"))
        .containsExactly("same", "8");
  }

  @Test
  void theLastRowOfAKeyWinsOnRequest() throws IOException {
    assertThat(load("in.csv", "k,c,v\na,1,z\na,1,last\n".getBytes(UTF_8), "--last-wins").status())
        .isZero();

    assertThat(sql("csv", SELECT)).containsExactly("k,c,v,d", "a,1,last,");
  }
}
