package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.type.function.FunctionNames;
import io.ringsql.storage.error.RingSqlException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the metadata lists really runs. */
class FunctionNamesTest extends SessionFixture {
  private static final List<String> ESCAPES =
      """
      ABS(-2) = 2; ACOS(1) = 0; ASIN(0) = 0; ATAN(0) = 0; ATAN2(0, 1) = 0; CEILING(1.2) = 2
      COS(0) = 1; COT(1) < 1; DEGREES(PI()) = 180; EXP(0) = 1; FLOOR(1.8) = 1; LOG(3) > 1
      LOG10(100) = 2; MOD(7, 4) = 3; PI() > 3; POWER(2, 3) = 8; RADIANS(180) = PI(); RAND() < 1
      ROUND(1.26, 1) = 1.3; SIGN(-4) = -1; SIN(0) = 0; SQRT(9) = 3; TAN(0) = 0
      TRUNCATE(1.26, 1) = 1.2; ASCII('a') = 97; CHAR(97) = 'a'; CHARACTER_LENGTH('a ') = 2
      CHAR_LENGTH('a ') = 2; CONCAT('a', 'b') = 'ab'; DIFFERENCE('Ann', 'Anne') = 4
      INSERT('abc', 2, 1, 'xy') = 'axyc'; LCASE('I') = 'i'; LEFT('abc', 2) = 'ab'; LENGTH('a ') = 1
      LOCATE('a', 'aba', 2) = 3; LTRIM(' a ') = 'a '; OCTET_LENGTH('ab') = 2
      POSITION('b' IN 'ab') = 2; REPEAT('a', 2) = 'aa'; REPLACE('ab', 'a', 'c') = 'cb'
      RIGHT('abc', 2) = 'bc'; RTRIM(' a ') = ' a'; SOUNDEX('Ann') = 'A500'; SPACE(2) = '  '
      SUBSTRING('abc', 2, 1) = 'b'; UCASE('i') = 'I'; CURDATE() = CURRENT_DATE
      CURRENT_DATE() = DATE(NOW()); CURRENT_TIME() = CURRENT_TIME; CURRENT_TIMESTAMP() = NOW()
      CURTIME() = CURRENT_TIME; DAYNAME(t) = 'Friday'; DAYOFMONTH(t) = 2; DAYOFWEEK(t) = 6
      DAYOFYEAR(t) = 33; EXTRACT(YEAR FROM t) = 2024; HOUR(t) = 3; MINUTE(t) = 4; MONTH(t) = 2
      MONTHNAME(t) = 'February'; NOW() > t; QUARTER(t) = 1; SECOND(t) = 5; WEEK(t) = 5
      TIMESTAMPADD(SQL_TSI_WEEK, 1, t) = '2024-02-09 03:04:05'; YEAR(t) = 2024
      TIMESTAMPDIFF(SQL_TSI_DAY, t, {d '2024-02-04'}) = 1; CONVERT('7', SQL_BIGINT) = 7
      DATABASE() IS NULL; IFNULL(NULL, 2) = 2; USER() IS NOT DISTINCT FROM CURRENT_USER
      """
          .lines()
          .flatMap(line -> Stream.of(line.split("; ", -1)))
          .toList();

  /** Functions, then what they are called with. Any other takes one number. */
  private static final String ARGUMENTS =
      """
      CURRENT_CATALOG CURRENT_DATE CURRENT_ROLE CURRENT_SCHEMA CURRENT_TIME CURRENT_TIMESTAMP:
      CURRENT_USER LOCALTIME LOCALTIMESTAMP SESSION_USER SYSTEM_USER:
      CUME_DIST CURDATE CURTIME DATABASE DENSE_RANK GEN_RANDOM_UUID NOW PERCENT_RANK PI: ()
      CLOCK_TIMESTAMP TRANSACTION_TIMESTAMP: ()
      CURRENT_DATABASE RANDOM RANK ROW_NUMBER STATEMENT_TIMESTAMP TIMEUUID USER UUID VERSION: ()
      ASCII BTRIM CHARACTER_LENGTH CHAR_LENGTH INITCAP LCASE LENGTH LISTAGG LOWER LTRIM MD5: (s)
      OCTET_LENGTH REVERSE RTRIM SHA1 SHA256 SHA512 SOUNDEX TRIM UCASE UPPER: (s)
      DATE DAY DAYNAME DAYOFMONTH DAYOFWEEK DAYOFYEAR HOUR LAST_DAY MAX_TIMEUUID MINUTE: (t)
      AGE MIN_TIMEUUID MONTH MONTHNAME QUARTER SECOND WEEK YEAR: (t)
      ARG_MAX ARG_MIN ATAN2 BITAND BITOR BITXOR CORR COVAR_POP COVAR_SAMP DIV IFNULL MOD: (n, 1)
      NTH_VALUE NULLIF NVL POW POWER REGR_AVGX REGR_AVGY REGR_COUNT REGR_INTERCEPT REGR_R2: (n, 1)
      LEFTSHIFT REGR_SLOPE REGR_SXX REGR_SXY REGR_SYY: (n, 1)
      CONCAT_WS DIFFERENCE ENDS_WITH LOCATE REGEXP_LIKE REGEXP_SUBSTR STARTS_WITH: (s, 'a')
      STRING_AGG STRING_TO_ARRAY STRPOS: (s, 'a')
      LEFT LPAD REPEAT RIGHT RPAD SUBSTR SUBSTRING: (s, n)
      REGEXP_REPLACE REPLACE TRANSLATE: (s, s, s)
      BOOL_AND BOOL_OR EVERY: (TRUE)
      ARRAY_CONCAT_AGG CARDINALITY: (ARRAY[1])
      ELEMENT FUSION INTERSECTION: (MULTISET[1])
      DATEADD TIMESTAMPADD: (DAY, n, t)
      DATEDIFF TIMESTAMPDIFF: (DAY, t, t)
      DATE_PART DATE_TRUNC: ('day', t)
      JSON_OBJECT JSON_OBJECTAGG: ('a' VALUE n)
      JSON_EXISTS JSON_QUERY JSON_VALUE: ('{}', '$')
      PERCENTILE_CONT PERCENTILE_DISC: (0.5) WITHIN GROUP (ORDER BY n)
      ARRAY_TO_STRING: (ARRAY[s], s)
      CURRENTDATE CURRENTTIME CURRENTTIMESTAMP CURRENTTIMEUUID CURRENT_TIMEUUID: ()
      DATEOF MAXTIMEUUID MINTIMEUUID TODATE TOTIMESTAMP TOUNIXTIMESTAMP TO_UNIX_TIMESTAMP: (t)
      UNIXTIMESTAMPOF: (t)
      COLLECTION_AVG COLLECTION_COUNT COLLECTION_MAX COLLECTION_MIN COLLECTION_SUM: ([1])
      MAP_KEYS MAP_VALUES: ({1: 2})
      SIMILARITY_COSINE SIMILARITY_DOT_PRODUCT SIMILARITY_EUCLIDEAN: ([1], [1])
      FROMJSON FROM_JSON: ('1') = n
      ARRAY_LENGTH ARRAY_LOWER ARRAY_UPPER GENERATE_SUBSCRIPTS: (ARRAY[1], 1)
      ARRAY_APPEND ARRAY_POSITION ARRAY_REMOVE: (ARRAY[1], n)
      ARRAY_PREPEND: (n, ARRAY[1])
      ARRAY_CAT: (ARRAY[1], ARRAY[2])
      PARSE_IDENT QUOTE_IDENT: (s)
      JSONB_EXISTS: ('{}', s)
      JSONB_EXISTS_ALL JSONB_EXISTS_ANY: ('{}', ARRAY[s])
      FORMAT REGEXP_MATCH: (s, s)
      GENERATE_SERIES: (n, n)
      TO_NUMBER: ('1', '9')
      JSON_ARRAY_LENGTH JSONB_ARRAY_LENGTH JSON_TYPEOF JSONB_TYPEOF: ('[]')
      JSON_BUILD_OBJECT JSONB_BUILD_OBJECT: (s, n)
      ROW_TO_JSON: (v)
      JSON_ARRAY_ELEMENTS JSON_ARRAY_ELEMENTS_TEXT JSONB_ARRAY_ELEMENTS: ('[]')
      JSONB_ARRAY_ELEMENTS_TEXT: ('[]')
      JSON_OBJECT_KEYS JSONB_OBJECT_KEYS: ('{}')
      ATANH: (0)
      DATE_BIN: (INTERVAL '1' DAY, t, t)
      EXTRACT: (DAY FROM t)
      JUSTIFY_DAYS JUSTIFY_HOURS JUSTIFY_INTERVAL: (t - t)
      MAKE_DATE MAKE_TIME: (n, n, n)
      MAKE_TIMESTAMP MAKE_TIMESTAMPTZ: (n, n, n, n, n, n)
      NTILE: (2)
      OVERLAY: (s PLACING s FROM 1)
      POSITION: (s IN s)
      SPLIT_PART: (s, s, n)
      TIMEZONE: ('UTC', t)
      TO_CHAR: (t, 'YYYY')
      TO_DATE: ('2024', 'YYYY')
      WIDTH_BUCKET: (n, 0, 2, 2)
      CURRVAL NEXTVAL: ('q')
      LASTVAL: ()
      CURRENT_SETTING: ('timeout')
      SETVAL: ('q', n)
      PG_GET_SERIAL_SEQUENCE: ('v', 'k')
      """;

  @Test
  void everyListedEscapeGivesItsAnswer() {
    List<String> listed =
        Stream.of(
                FunctionNames.numericEscapes(),
                FunctionNames.stringEscapes(),
                FunctionNames.timeDateEscapes(),
                FunctionNames.systemEscapes())
            .flatMap(List::stream)
            .toList();
    assertThat(ESCAPES.stream().map(check -> check.substring(0, check.indexOf('('))))
        .containsExactlyInAnyOrderElementsOf(listed);
    for (String check : ESCAPES) {
      String escaped = "{fn " + check.replaceFirst("\\) (?=[=<>I])", ")} ");
      assertThat(rows("SELECT " + escaped + " FROM (VALUES ({ts '2024-02-02 03:04:05'})) v (t)"))
          .as(escaped)
          .isEqualTo("true");
    }
  }

  @Test
  void everyListedFunctionRuns() {
    run("CREATE TABLE v (k INT PRIMARY KEY, n INT, s TEXT, t TIMESTAMP)");
    run("INSERT INTO v VALUES (1, 1, 'a', '2024-02-02')");
    run("CREATE SEQUENCE q");
    rows("SELECT NEXTVAL('q')");
    Map<String, String> arguments = new HashMap<>();
    for (String line : ARGUMENTS.lines().toList()) {
      String[] halves = line.split(":", 2);
      Stream.of(halves[0].split(" ", -1)).forEach(name -> arguments.put(name, halves[1]));
    }
    List<String> failures = new ArrayList<>();
    for (FunctionNames.Entry function : FunctionNames.all()) {
      // The conversions of blobs are too many to list.
      String otherwise = function.name().matches("BLOB_?AS.*|.*AS_?BLOB") ? "(NULL)" : "(n)";
      String call = function.name() + arguments.getOrDefault(function.name(), otherwise);
      String window = function.kind() == FunctionNames.Kind.WINDOW ? " OVER (ORDER BY n)" : "";
      try {
        rows("SELECT " + call + window + " FROM v WHERE k = 1");
      } catch (RingSqlException e) {
        failures.add(call + ": " + e.getMessage());
      }
    }
    assertThat(failures).isEmpty();
  }
}
