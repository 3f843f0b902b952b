package io.ringsql.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.tools.output.ParquetOutput;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;

class ParquetTest extends CommandTest {
  private static final String TWO_COLUMNS = "optional int32 k; optional double v;";

  @Test
  void everyTypeComesBack() {
    String columns =
        """
        (k INT PRIMARY KEY, a TINYINT, b SMALLINT, c BIGINT, d VARINT, e DECIMAL(6, 2), f FLOAT,
         g DOUBLE, h BOOLEAN, i BLOB, j INET, l DATE, m TIME, n TIMESTAMP, o UUID, p TIMEUUID,
         q DURATION, r TEXT, s SET<TIME>, t MAP<TINYINT, FROZEN<LIST<DECIMAL>>>, u FROZEN<place>,
         v VECTOR<FLOAT, 2>, w TUPLE<INT, DATE>, x FROZEN<LIST<INT>>)""";
    sql(
        "csv",
        """
        CREATE TYPE place (city TEXT, zip INT); CREATE TABLE a %1$s; CREATE TABLE b %1$s;
        INSERT INTO a (k) VALUES (1);
        INSERT INTO a VALUES (2, -128, 32767, -9223372036854775808, '%2$s', -1.5, 1.1, 'NaN', true,
          0x00ff, '::1', '0001-01-01', '23:59:59.999999999', '1500-02-03 04:05:06.789',
          '7c1e52aa-09d4-4b6f-9a31-0d5e8f2b6c47', '50554d6e-29bb-11e5-b345-feff819cdc9f', '-1mo1ns',
          '''=é', '["01:02:03.000000004"]', '{"1":[-0.25]}', {zip: 150}, '[-0.1,3]',
          (1, '2024-02-03'), '[]')"""
            .formatted(columns, "-" + "9".repeat(38)));

    succeed("export", url(), "SELECT /*+ FULL_SCAN */ * FROM a", file());
    succeed("import", url(), "b", file());
    succeed("import", url(), "c", file(), "--key", "k");

    assertThat(rows("b")).hasSize(2).isEqualTo(rows("a"));
    assertThat(rows("c")).isEqualTo(rows("a"));
  }

  @Test
  void quotientsKeepEveryDigit() {
    String query = "SELECT k, k / 3.0 AS v FROM (VALUES (-1000), (1)) AS t (k)";
    sql("csv", "SELECT 1");
    succeed("export", url(), query, file());
    succeed("import", url(), "q", file());

    assertThat(sql("csv", "SELECT /*+ FULL_SCAN */ COUNT(*) AS n FROM q WHERE v = k / 3.0"))
        .containsExactly("n", "2");
  }

  @Test
  void anEmptyResultKeepsItsTypes() {
    sql(
        "csv",
        """
        CREATE TYPE place (zip INT);
        CREATE TABLE a (k BIGINT PRIMARY KEY, m MAP<DATE, FROZEN<SET<INT>>>,
          p LIST<FROZEN<place>>, j JSONB)""");
    succeed("export", url(), "SELECT * FROM a WHERE k = 1", file());

    assertThat(succeed("import", url(), "b", file()).out())
        .anyMatch(line -> line.contains("BIGINT"))
        .anyMatch(line -> line.contains("\"zip\" INT"))
        .anyMatch(line -> line.contains("\"j\" JSON"))
        .anyMatch(line -> line.contains("FROZEN<MAP<DATE, FROZEN<LIST<INT>>>>"));
  }

  @Test
  void whatCannotBeWrittenLeavesTheOldFile() throws IOException {
    sql("csv", "SELECT 1");
    Files.writeString(Path.of(file()), "old");

    assertFails(run("export", url(), "SELECT CAST('1e76' AS DECIMAL) AS big", file()), "big", "76");
    assertFails(run("export", url(), "SELECT 1 AS a, 2 AS a", file()), "Two columns");
    assertFails(run("export", url(), "SELECT 1", file() + ".gz"), ".gz");
    assertFails(run("sql", url(), "--format", "parquet", "-e", "SELECT 1"), "export");

    assertThat(Path.of(file())).hasContent("old");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("store", "t.parquet");
  }

  @Test
  void repetitionLevelsMustFitTheRows() throws IOException {
    Path file = Path.of(file());
    MessageType schema = schema("repeated int32 v;");
    try (ParquetWriter<Group> writer =
        ParquetOutput.configured(ExampleParquetWriter.builder(new LocalOutputFile(file)))
            .withCompressionCodec(CompressionCodecName.UNCOMPRESSED)
            .withPageWriteChecksumEnabled(false)
            .withType(schema)
            .build()) {
      writer.write(new SimpleGroup(schema).append("v", 7).append("v", 8));
    }
    succeed("import", url(), "sound", file());
    byte[] bytes = Files.readAllBytes(file);
    // The levels 0 and 1 are the low bits of a byte, after their length and the header of a run.
    int levels = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("\2\0\0\0\3\2") + 5;
    assertThat(bytes[levels]).isEqualTo((byte) 0b10);

    for (byte damaged : new byte[] {0b01, 0b00}) {
      bytes[levels] = damaged;
      Files.write(file, bytes);
      assertFails(run("import", url(), "t" + damaged, file()), "is damaged");
    }
  }

  @Test
  void otherWritersFormsAreRead() throws IOException {
    write(
        Path.of(file()),
        """
        required int32 A (DECIMAL(4,2)); required int64 b (DECIMAL(12,1));
        required binary c (DECIMAL(20,3)); required int32 d (INTEGER(32,false));
        required int64 e (INTEGER(64,false)); required int96 f;
        required int64 g (TIMESTAMP(NANOS,true)); required int64 h (TIMESTAMP(MICROS,false));
        optional group i (LIST) { repeated int32 array; }""",
        row ->
            row.append("A", -150)
                .append("b", 15L)
                .append("c", Binary.fromConstantByteArray(new byte[] {-1}))
                .append("d", -1)
                .append("e", -1L)
                .append("f", new NanoTime(2_440_589, 1_999_999))
                .append("g", -1L)
                .append("h", 0L)
                .addGroup("i")
                .append("array", 1)
                .append("array", 2));

    succeed("import", url() + "?timeZone=Asia/Tokyo", "t", file());

    assertThat(sql("csv", "SELECT /*+ FULL_SCAN */ * FROM t"))
        .containsExactly(
            "a,b,c,d,e,f,g,h,i",
            "-1.50,1.5,-0.001,4294967295,18446744073709551615,1970-01-02 00:00:00.001,"
                + "1969-12-31 23:59:59.999,1969-12-31 15:00:00,\"[1,2]\"");
  }

  @Test
  void aBadRowLoadsNothingUnlessItIsSkipped() throws IOException {
    sql("csv", "CREATE TABLE t (k INT PRIMARY KEY, v INT CHECK (v > 0))");
    pairs(Path.of(file()), 1, 5, 2, 2.5, 3, -1, 1, 6);
    String bad = folder.resolve("bad.parquet").toString();

    assertFails(run("import", url(), "t", file()), "row 2, column v", "2.5", "Nothing was loaded");
    assertFails(run("import", url(), "t", file(), "--skip-bad", bad), "row 4", "also on row 1");
    assertThat(rows("t")).isEmpty();

    succeed("import", url(), "t", file(), "--skip-bad", bad, "--last-wins");
    succeed("import", url(), "rest", bad);
    assertThat(rows("t")).containsExactly("{\"k\":1,\"v\":6}");
    assertThat(rows("rest")).containsExactly("{\"k\":2,\"v\":2.5}", "{\"k\":3,\"v\":-1}");
  }

  @Test
  void aFolderOfPartsIsOneFile() throws IOException {
    Path parts = Files.createDirectory(Path.of(file()));
    Files.createFile(parts.resolve("_SUCCESS"));
    pairs(parts.resolve("part-0"), 1, 1, 2, 2);
    pairs(parts.resolve("part-1"));
    pairs(parts.resolve("part-2"), 2, 3);

    assertFails(run("import", url(), "t", file(), "--key", "k"), "part-2, row 1", "part-0, row 2");
    succeed("import", url(), "t", file());
    assertThat(rows("t")).hasSize(3);

    Files.createDirectory(parts.resolve("year=2024"));
    assertFails(run("import", url(), "u", file()), "partitioned");
  }

  @Test
  void wrongFilesAndOptionsAreRefused() throws IOException {
    Path file = Path.of(file());
    pairs(file, 1, 1);
    byte[] whole = Files.readAllBytes(file);
    assertFails(run("import", url(), "t", file(), "--delimiter", ";"), "--delimiter is for CSV");
    assertFails(run("import", url(), "t", file(), "--key", "id"), "lacks the column 'id'");
    sql("csv", "CREATE VIEW v AS SELECT 1 AS k");
    assertFails(run("import", url(), "v", file()), "public.v is a view");
    sql("csv", "DROP VIEW v");

    Files.write(file, Arrays.copyOf(whole, whole.length - 1));
    assertFails(run("import", url(), "t", file()), "cut short");
    Files.writeString(file, "k,v\n1,2\n3,4\n5,6\n");
    assertFails(run("import", url(), "t", file()), "not a Parquet file");
    Arrays.fill(whole, 20, 40, (byte) 1);
    Files.write(file, whole);
    assertFails(run("import", url(), "t", file()), "is damaged");
    assertThat(sql("csv", "SHOW TABLES")).containsExactly("table_name");
  }

  @Test
  void oldDatesInSparksLegacyCalendarAreRefused() throws IOException {
    MessageType schema = schema("required int32 d (DATE);");
    for (int day : new int[] {0, -200_000}) {
      Path file = folder.resolve("day" + day + ".parquet");
      try (ParquetWriter<Group> writer =
          ParquetOutput.configured(ExampleParquetWriter.builder(new LocalOutputFile(file)))
              .withType(schema)
              .withExtraMetaData(Map.of("org.apache.spark.legacyDateTime", ""))
              .build()) {
        writer.write(new SimpleGroup(schema).append("d", day));
      }
    }

    succeed("import", url(), "t", folder.resolve("day0.parquet").toString());
    assertFails(
        run("import", url(), "t", folder.resolve("day-200000.parquet").toString()),
        "legacy calendar");
    assertThat(sql("csv", "SELECT /*+ FULL_SCAN */ d FROM t")).containsExactly("d", "1970-01-01");
  }

  @Test
  void structsBecomeUserTypes() throws IOException {
    write(
        Path.of(file()),
        "required int32 k; optional group home { required int32 Zip; optional group at { required double x; } }",
        row ->
            row.append("k", 1).addGroup("home").append("Zip", 150).addGroup("at").append("x", 0.5));
    sql("csv", "CREATE TYPE t_at (other TEXT)");

    assertThat(succeed("import", url(), "t", file()).out())
        .filteredOn(line -> line.startsWith("CREATE TYPE"))
        .containsExactly(
            "CREATE TYPE \"public\".\"t_at_2\" (", "CREATE TYPE \"public\".\"t_home\" (");
    sql("csv", "DROP TABLE t");
    assertThat(succeed("import", url(), "t", file()).out())
        .noneMatch(line -> line.contains("TYPE"));

    assertThat(rows("t")).containsExactly("{\"k\":1,\"home\":{\"zip\":150,\"at\":{\"x\":0.5}}}");
  }

  @Test
  void aListWithNullInItLoadsAsText() {
    sql("csv", "SELECT 1");
    succeed("export", url(), "SELECT 1 AS k, ARRAY[1, NULL] AS v", file());

    assertFails(run("import", url(), "t", file()), "column v", "--text");
    assertFails(run("import", url(), "t", file(), "--text", "w"), "lacks the column 'w'");
    succeed("import", url(), "t", file(), "--text", "v");

    assertThat(rows("t")).containsExactly("{\"k\":1,\"v\":\"[1,null]\"}");
  }

  @Test
  void theEndsOfTimeAreInfiniteUnlessAnExportWroteThem() throws IOException {
    Path date = folder.resolve("date.parquet");
    Path time = folder.resolve("time.parquet");
    write(date, "required int32 v (DATE);", row -> row.append("v", Integer.MAX_VALUE));
    write(
        time,
        "required int64 v (TIMESTAMP(MILLIS,true));",
        row -> row.append("v", -Long.MAX_VALUE));
    assertFails(run("import", url(), "t", date.toString()), "DATE cannot be infinite");
    assertFails(run("import", url(), "t", time.toString()), "TIMESTAMP cannot be infinite");

    sql(
        "csv",
        "CREATE TABLE a (k INT PRIMARY KEY, v TIMESTAMP); INSERT INTO a VALUES (1, %d)"
            .formatted(Long.MAX_VALUE));
    succeed("export", url(), "SELECT * FROM a WHERE k = 1", file());
    succeed("import", url(), "b", file());
    assertThat(rows("b")).hasSize(1).isEqualTo(rows("a"));
  }

  @Test
  void aLateTimestampSurvivesSparksOverflow() throws IOException {
    long microsPerDay = 86_400_000_000L;
    long days = LocalDate.of(290_000, 1, 1).toEpochDay();
    long julian = (days + 2_440_588) * microsPerDay;
    NanoTime stored = new NanoTime((int) (julian / microsPerDay), julian % microsPerDay * 1000);
    write(
        Path.of(file()),
        "required int32 k; required int96 v;",
        row -> row.append("k", 1).append("v", stored));

    succeed("import", url(), "t", file());

    assertThat(rows("t")).singleElement().asString().contains("290000-01-01 00:00:00");
  }

  @Test
  void everyRowGroupIsRead() throws IOException {
    MessageType schema = schema("required int32 k;");
    try (ParquetWriter<Group> writer =
        ParquetOutput.configured(ExampleParquetWriter.builder(new LocalOutputFile(Path.of(file()))))
            .withType(schema)
            .withRowGroupRowCountLimit(2)
            .build()) {
      for (int k = 0; k < 5; k++) {
        writer.write(new SimpleGroup(schema).append("k", k));
      }
    }

    assertThat(succeed("import", url(), "t", file(), "--key", "k").out())
        .contains("Loaded 5 rows into public.t");
  }

  @Test
  void aMapWithoutValuesIsAList() throws IOException {
    write(
        Path.of(file()),
        "required int32 k; optional group v (MAP) { repeated group key_value { required int32 key; } }",
        row -> row.append("k", 1).addGroup("v").addGroup(0).append("key", 7));

    succeed("import", url(), "t", file());

    assertThat(rows("t")).containsExactly("{\"k\":1,\"v\":[7]}");
  }

  private String file() {
    return folder.resolve("t.parquet").toString();
  }

  private List<String> rows(String table) {
    return sql("jsonl", "SELECT /*+ FULL_SCAN */ * FROM " + table + " ORDER BY k");
  }

  private static Outcome succeed(String... arguments) {
    Outcome outcome = run(arguments);
    assertThat(outcome.status()).as(outcome.toString()).isZero();
    return outcome;
  }

  private static void write(Path file, String fields, Consumer<Group> fill) throws IOException {
    MessageType schema = schema(fields);
    try (ParquetWriter<Group> writer = writer(file, schema)) {
      Group row = new SimpleGroup(schema);
      fill.accept(row);
      writer.write(row);
    }
  }

  private static void pairs(Path file, double... keysAndValues) throws IOException {
    MessageType schema = schema(TWO_COLUMNS);
    try (ParquetWriter<Group> writer = writer(file, schema)) {
      for (int i = 0; i < keysAndValues.length; i += 2) {
        writer.write(
            new SimpleGroup(schema)
                .append("k", (int) keysAndValues[i])
                .append("v", keysAndValues[i + 1]));
      }
    }
  }

  private static MessageType schema(String fields) {
    return MessageTypeParser.parseMessageType("message m { " + fields + " }");
  }

  private static ParquetWriter<Group> writer(Path file, MessageType schema) throws IOException {
    return ParquetOutput.configured(ExampleParquetWriter.builder(new LocalOutputFile(file)))
        .withType(schema)
        .build();
  }
}
