package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.function.FunctionNames;
import io.ringsql.storage.error.RingSqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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

  /** Each function takes at least one of these. */
  private static final List<String> ARGUMENTS =
      List.of(
          "(n)", "(s)", "(t)", "()", "(n, n)", "(s, s)", "(s, n)", "(s, s, s)", "(TRUE)", "(0)",
          "(ARRAY[1])", "(MULTISET[1])", "(n, n, n)", "(s, s, n)", "(t, t)", "(t, s)", "('day', t)",
          "(DAY, n, t)", "(DAY, t, t)", "(DAY FROM t)", "(s IN s)", "(s PLACING s FROM 1)",
          "(s VALUE n)", "('{}', '$')", "('UTC', t)", "('2024', 'YYYY')", "(ARRAY[s], s)",
          "(n, 0, 2, 2)", "(n, n, n, n, n, n)", "(INTERVAL '1' DAY, t, t)",
          "(0.5) WITHIN GROUP (ORDER BY n)");

  @Test
  void everyListedEscapeGivesItsAnswer() {
    List<String> listed =
        Stream.of(FunctionNames.numericEscapes(), FunctionNames.stringEscapes(), FunctionNames.timeDateEscapes(), FunctionNames.systemEscapes())
            .flatMap(List::stream)
            .toList();
    assertThat(ESCAPES.stream().map(check -> check.substring(0, check.indexOf('(')))).containsExactlyInAnyOrderElementsOf(listed);
    for (String check : ESCAPES) {
      String escaped = "{fn " + check.replaceFirst("\\) (?=[=<>I])", ")} ");
      assertThat(rows("SELECT " + escaped + " FROM (VALUES ({ts '2024-02-02 03:04:05'})) v (t)")).as(escaped).isEqualTo("true");
    }
  }

  @Test
  void everyListedFunctionRuns() {
    run("CREATE TABLE v (k INT PRIMARY KEY, n INT, s TEXT, t TIMESTAMP)");
    run("INSERT INTO v VALUES (1, 1, 'a', '2024-02-02')");
    List<String> failing = new ArrayList<>();
    for (FunctionNames.Entry function : FunctionNames.all()) {
      String name = function.name().toLowerCase(Locale.ROOT);
      String window = function.kind() == FunctionNames.Kind.WINDOW ? " OVER (ORDER BY n)" : "";
      if (ARGUMENTS.stream().noneMatch(arguments -> runs(name + arguments + window)) && !runs(name)) {
        failing.add(name);
      }
    }
    assertThat(failing).isEmpty();
  }

  private boolean runs(String call) {
    try {
      rows("SELECT " + call + " FROM v WHERE k = 1");
      return true;
    } catch (RingSqlException unsuitable) {
      return false;
    }
  }
}
