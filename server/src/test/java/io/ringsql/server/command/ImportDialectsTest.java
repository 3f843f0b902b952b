package io.ringsql.server.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of cqlsh and DSBulk, and others that need an option to be read rightly. */
class ImportDialectsTest extends CommandTest {
  private static final Pattern ADVICE =
      Pattern.compile("--(?:no-header|(?:dialect|epoch|null|date-format) '?([^ ',.]++))");
  private static final List<String> PIECES =
      List.of("\\", "\\", "\"", ",", "\n", "\r", "\t", "\0", "\u00A0", "n", "x41", "é", "'", ";");

  @BeforeEach
  void createTable() {
    sql(
        "table",
        "CREATE TABLE t (k INT PRIMARY KEY, v TEXT, b BLOB, ts TIMESTAMP, d DATE, n DECIMAL,"
            + " s SET<TEXT>, m MAP<INT, FROZEN<LIST<BLOB>>>);"
            + " CREATE TABLE pair (k INT PRIMARY KEY, z TEXT, a TEXT)");
  }

  private Outcome load(String table, String content, String... options) throws IOException {
    Path file = Files.writeString(folder.resolve("in.csv"), content);
    return run(
        Stream.concat(Stream.of("import", url(), table, file.toString()), Stream.of(options))
            .toArray(String[]::new));
  }

  /** A tilde ends a line with LF, and a caret with CRLF. */
  private static String lines(String text) {
    return text.replace("~", "\n").replace("^", "\r\n");
  }

  private List<@Nullable String> column(String table, String name) throws SQLException {
    List<@Nullable String> values = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url() + "?timeZone=UTC");
        Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT /*+ FULL_SCAN */ " + name + " FROM " + table + " ORDER BY k")) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  private static String[] firstAdvice(Outcome refusal) {
    assertFails(refusal, "Nothing was loaded");
    Matcher advice = ADVICE.matcher(refusal.err().get(0));
    assertThat(advice.find()).as(refusal.toString()).isTrue();
    return advice.group().replace("'", "").split(" ", -1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      k,v^1,a 5\\" nail^                     | v  | a 5" nail
      k,v^1,"a, \\"b\\""^                    | v  | a, "b"
      k,v^1,"a\\",b"^                        | v  | a",b
      k,v^1,C:\\\\\\\\temp^                  | v  | C:\\temp
      k,v^1,one\\\\ntwo^                     | v  | one~two
      k,v^1,"one\\ntwo"^                     | v  | one~two
      k,v^1,"C:\\\\temp"^                    | v  | C:\\temp
      k,v~1,"a, C:\\\\temp"~                 | v  | a, C:\\temp
      k,v~1,"\\""~                           | v  | `"`
      k,b~1,3q2+7w==~                        | b  | 0xdeadbeef
      k,b~1,0x+/~                            | b  | 0xd31fbf
      k,s^1,"{'a', 'it''s'}"^                | s  | ["a","it's"]
      k,s~1,"[\\"a\\",\\"b\\\\\\\\\\"]"~     | s  | ["a","b\\\\"]
      k,m^1,"{3: [0xbeef, 0x]}"^             | m  | {"3":["0xbeef","0x"]}
      k,m~1,"{\\"3\\":[\\"vu8=\\",\\"\\"]}"~ | m  | {"3":["0xbeef","0x"]}
      k,n^1,1E+3^                            | n  | 1000
      k,ts^1,99-03-04 05:06:07.008+0000^     | ts | 0099-03-04 05:06:07.008
      k,ts~1,978964200~                      | ts | 2001-01-08 14:30:00
      k,ts~1,978964200.25~                   | ts | 2001-01-08 14:30:00.25
      k,ts~1,-978964200001~                  | ts | 1938-12-24 09:29:59.999
      k,ts~1,978964200123456~                | ts | 2001-01-08 14:30:00.123
      k,ts~1,978964200123456789~             | ts | 2001-01-08 14:30:00.123
      k,d~1,11330~                           | d  | 2001-01-08
      k,d~1,978912000000~                    | d  | 2001-01-08
      k,d~1,20010108~                        | d  | 2001-01-08
      k,v~1,NULL~                            | v  |
      k,v~1,\\N~                             | v  |
      k,b~1,NULL~                            | b  |
      k,n~1,NA~                              | n  |
      k,n~"1","NULL"~                        | n  |
      1,0xbeef,,,,,,text^                    | v  | text
      """)
  void theOptionThatARefusalNamesFirstGivesTheValue(
      String file, String name, @Nullable String value) throws Exception {
    String[] advice = firstAdvice(load("t", lines(file)));
    assertThat(column("t", name)).isEmpty();
    assertThat(load("t", lines(file), advice).err()).isEmpty();
    assertThat(column("t", name)).containsExactly(value == null ? null : lines(value));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      k,v^1,C:\\new\\table^                  | v | C:\\new\\table   |
      k,v^1,\\\\nas\\share^                  | v | \\\\nas\\share   |
      k,v~1,"C:\\new"~                       | v | C:\\new          |
      k,v^1,"a, C:\\"^                       | v | a, C:\\          |
      k,v^1,"a \\""b\\""!"^                  | v | a \\"b\\"!       |
      "k","v"^1,"a, \\\\b"^                  | v | a, \\\\b         |
      k,v^1,"a, \\\\b"^2,"C:\\Users"^        | v | a, \\\\b         |
      k;v~1;{"a":"\\"b\\""}~                 | v | {"a":"\\"b\\""}  |
      k,v~1,"NULL"~                          | v | NULL             |
      k,v~1,NA~                              | v | NA               |
      k,b~1,word~2,words~                    | b | 0x776f7264       |
      k,b~1,0xbe~                            | b | 0xbe             |
      k,v~1,NULL~                            | v | NULL             | plain
      k,v~1,5\\" nail~                       | v | 5\\" nail        | plain
      k,v~1,\\\\tools~                       | v | \\\\tools        | plain
      k,b~1,word~                            | b | 0x776f7264       | plain
      """)
  void anOrdinaryFileIsTakenAsItIs(String file, String name, String value, @Nullable String dialect)
      throws Exception {
    Outcome outcome = load("t", lines(file));
    if (dialect != null) {
      assertFails(outcome, "--dialect " + dialect);
      outcome = load("t", lines(file), "--dialect", dialect);
    }
    assertThat(outcome.err()).isEmpty();
    assertThat(column("t", name)).first().isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cqlsh", "cqlsh-legacy", "dsbulk"})
  void anyTextIsReadAsTheToolWroteIt(String dialect) throws Exception {
    List<String> texts = texts(6_000);
    assertThat(load("t", written(dialect, "", texts), "--dialect", dialect).err()).isEmpty();
    assertThat(column("t", "v")).isEqualTo(texts);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cqlsh", "cqlsh-legacy", "dsbulk"})
  void badRowsAreSavedInTheirDialectAndHoldNoFormula(String dialect) throws Exception {
    List<String> texts = texts(300);
    Path bad = folder.resolve("bad.csv");
    load("t", written(dialect, "wrong", texts), "--dialect", dialect, "--skip-bad", bad.toString());
    String saved = Files.readString(bad);
    assertThat(saved).contains("\\=1+1").doesNotContainPattern("(?m)(^|,)\"?=1");
    assertThat(load("t", saved.replace("wrong", ""), "--dialect", dialect).err()).isEmpty();
    assertThat(column("t", "v")).isEqualTo(texts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      k,v^1,"C:\\\\temp"^  | cqlsh  | --dialect cqlsh-legacy
      k,v^1,"a,\\nb"^      | cqlsh  | --dialect cqlsh-legacy
      k,v^1,"a,\\\\b"^     | cqlsh  | --dialect cqlsh-legacy
      k,b~1,3q2+7w==~      | cqlsh  | not a BLOB
      k,ts^1,978964200^    | cqlsh  | --epoch seconds
      k,d^1,20010108^      | cqlsh  | --date-format
      k,s^1,{a}^           | cqlsh  | not a set<text>
      k,s^1,{'a'} x^       | cqlsh  | not a set<text>
      k,v^1,5\\" nail^     | dsbulk | --dialect cqlsh
      k,b~1,0xdeadbeef~    | dsbulk | not Base64
      1,x~                 | dsbulk | --no-header
      1,x^                 | cqlsh  | --columns
      k,v~1,x~             | excel  | --dialect takes
      """)
  void aFileThatTheToolDidNotWriteIsRefused(String file, String dialect, String cause)
      throws IOException {
    assertFails(load("t", lines(file), "--dialect", dialect), cause);
  }

  @Test
  void aToolsFileHasNoPaddingGuardsOrTotals() throws Exception {
    assertThat(
            load("pair", lines("z,k,a~ x ,1,'=1~\"\",2,~Total,3,4~"), "--dialect", "dsbulk").err())
        .isEmpty();
    assertThat(column("pair", "z")).containsExactly(" x ", "", "Total");
    assertThat(column("pair", "a")).containsExactly("'=1", null, "4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cqlsh", "dsbulk"})
  void aToolsHeaderIsFoundAsAnyOtherIs(String dialect) throws Exception {
    load("pair", lines("Report^z;k^x,y;1^"), "--dialect", dialect);
    assertThat(column("pair", "z")).containsExactly("x,y");
  }

  @Test
  void cqlshCountsFrom1970WherePythonHasNoSuchYear() throws Exception {
    load("t", lines("k,ts,d^1,300000000000000,12516352^"), "--dialect", "cqlsh");
    assertThat(column("t", "ts")).containsExactly("+11476-08-15 05:20:00");
    assertThat(column("t", "d")).containsExactly("+36238-08-11");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      1,p,q~2,a,z | --no-header --dialect plain  | p
      1;p;q~2;a;z | --no-header --dialect plain  | p
      1,p,q~2,a,z | --no-header --columns k,z,a  | p
      1,p,q^2,a,z | --dialect cqlsh              | q
      1;p;q^ ^2;a;z | --dialect cqlsh            | q
      1,p;;,q^2,a,z | --dialect cqlsh            | q
      1,p,q~2,a,z | --dialect dsbulk --no-header | q
      p,1,q~a,2,z | --columns Z,k,a              | p
      """)
  void withoutAHeaderTheColumnsAreInTheOrderOfTheirWriter(String file, String options, String z)
      throws Exception {
    assertFails(load("pair", lines(file)), "--no-header");
    assertThat(load("pair", lines(file), options.split(" ", -1)).out())
        .containsExactly("Loaded 2 rows into public.pair");
    assertThat(column("pair", "z")).first().isEqualTo(z);
  }

  @Test
  void rowsThatFitTwoOrdersAreRefused() throws Exception {
    assertFails(load("pair", lines("1,p,q^"), "--no-header"), "--columns k,z,a", "--dialect cqlsh");
    assertThat(column("pair", "z")).isEmpty();

    sql("table", "CREATE TABLE people (k INT PRIMARY KEY, name TEXT, age INT)");
    assertFails(load("people", lines("1,30,Ann^"), "--no-header"), "--dialect cqlsh");
    assertThat(load("people", lines("1,7,8~2,Ann,30~"), "--no-header").err()).isEmpty();
    assertThat(column("people", "name")).containsExactly("7", "Ann");
  }

  @Test
  void aHeaderIsNotLoadedAsARow() throws IOException {
    assertFails(load("pair", lines("k,z,a~1,p,q"), "--no-header"), "line 1", "looks like a header");
  }

  @Test
  void aWordForNullLeavesEmptyAndQuotedTextAsText() throws Exception {
    Path bad = folder.resolve("bad.csv");
    String file = lines("k,v,n~1,-,-~~2,,~3,\"-\",1~x4,-,-~");
    load("t", file, "--null", "-", "--skip-bad", bad.toString());
    load("t", Files.readString(bad).replace("x4", "4"), "--null", "-");
    assertThat(column("t", "v")).containsExactly(null, "", "-", null);
    assertThat(column("t", "n")).containsExactly(null, null, "1", null);
  }

  @Test
  void aKeyCannotBeNullSoItsWordIsText() throws Exception {
    assertThat(load("words", lines("k,n~null,1"), "--key", "k").err()).isEmpty();
    assertThat(column("words", "k")).containsExactly("null");
  }

  @Test
  void aNewTableIsToldItsColumnsAndItsEpochTimes() throws Exception {
    String file = lines("1,978964200,NULL~2,0,7");
    assertFails(load("made", file, "--key", "k"), "--columns");
    assertFails(load("made", file, "--key", "k", "--no-header"), "--columns");
    String options = "--key k --columns k,seen,n --null NULL --epoch seconds";
    assertFails(load("made", file, options.split(" ", -1)), "--timestamp");
    assertThat(load("made", file, (options + " --timestamp seen").split(" ", -1)).out())
        .contains("  \"seen\" TIMESTAMP,", "  \"n\" INT,");
    assertThat(column("made", "seen"))
        .containsExactly("2001-01-08 14:30:00", "1970-01-01 00:00:00");
  }

  private static List<String> texts(int count) {
    Random random = new Random(11);
    Stream<String> mixed =
        Stream.generate(
            () ->
                random
                    .ints(1 + random.nextInt(8), 0, PIECES.size())
                    .mapToObj(PIECES::get)
                    .collect(joining()));
    return Stream.concat(Stream.of("=1+1", "'=1+1", " =1+1,", "NULL"), mixed.limit(count)).toList();
  }

  /** Spells text as cqlsh 6.2, the CSV writers of Python 3.11 and 3.9, and DSBulk 1.10 do. */
  private static String written(String dialect, String keyPrefix, List<String> texts) {
    StringBuilder file = new StringBuilder("k,v\r\n");
    for (int k = 0; k < texts.size(); k++) {
      String text = texts.get(k);
      if (!dialect.equals("dsbulk")) {
        text =
            text.replace("\\", "\\\\")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\t", "\\t")
                .replace("\0", "\\x00")
                .replace("\u00A0", "\\xa0");
      }
      String special =
          Map.of("cqlsh", ",", "cqlsh-legacy", ",\\", "dsbulk", ",\"\r\n").get(dialect);
      boolean quoted = CharMatcher.anyOf(special).matchesAnyOf(text);
      if (dialect.equals("cqlsh") || (dialect.equals("dsbulk") && quoted)) {
        text = text.replace("\\", "\\\\");
      }
      text = text.replace("\"", "\\\"");
      file.append(keyPrefix + k + "," + (quoted ? '"' + text + '"' : text) + "\r\n");
    }
    return file.toString();
  }
}
