package io.ringsql.testing.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pattern that PostgreSQL takes gives the same answer on RingSQL, or seldom an error. */
@Tag("postgres")
final class PatternDifferentialTest {
  private static final int TRIALS = Integer.getInteger("patterns", 5000);
  private static final String REFUSED = "refused";
  private static final List<String> LETTERS =
      words("a a a b b c A B 1 _ \n \r - ] \\ é É ı ٣ 𝐀 $ \u00a0");
  private static final List<String> ATOMS =
      words(
          "a a a b b c A . . 1 é I - ] { \\n \\d \\w \\W \\s \\S \\D \\\\ \\$ \\x61 \\101 \\1 \\2"
              + " [ab] [^a] [a-c] []a] [^]a] [a&&b] [a[b] [\\d-] [^\\w] [[:alpha:]] [[:upper:]] [^[:punct:]b] [[.a.]-b]");
  private static final List<String> CONSTRAINTS =
      words("^ $ \\A \\Z \\m \\M \\y \\Y [[:<:]] (?#c)");
  private static final List<String> QUANTIFIERS =
      words("* * + + ? ? *? +? ?? {2} {1,2} {0,2}? {1,} {1}?");

  private static TestPostgres postgres;
  private static Connection theirs;
  private static Connection ours;

  private final Random random = new Random(Long.getLong("seed", 1));

  @BeforeAll
  static void start(@TempDir Path theirFolder, @TempDir Path ourFolder)
      throws IOException, SQLException {
    postgres = new TestPostgres(theirFolder);
    theirs = postgres.connect();
    ours = DriverManager.getConnection("jdbc:ringsql:embedded:" + ourFolder);
  }

  @AfterAll
  static void stop() throws IOException, SQLException {
    ours.close();
    theirs.close();
    postgres.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$s ~ ?",
        "$s ~* ?",
        "REGEXP_LIKE($s, ?, 'n')",
        "REGEXP_SUBSTR($s, ?)",
        "SUBSTRING($s FROM ?)",
        "REGEXP_REPLACE($s, ?, '<\\&|\\1|\\2|\\3>', 'g')",
        "REGEXP_REPLACE($s, ?, '<\\2>', 'giw')"
      })
  void regularExpressions(String expression) throws SQLException {
    compare(
        expression,
        () ->
            (random.nextInt(10) == 0 ? pick(words("(?i) (?p) (?x) (?q) ***= ***:")) : "")
                + regex(2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"$s LIKE ?", "$s ILIKE ?", "$s LIKE ? ESCAPE ''", "$s LIKE ? ESCAPE '_'"})
  void like(String expression) throws SQLException {
    compare(expression, () -> some(words("% % % % _ _ a b A é I \\\\ \\_ \\a \\%"), 4) + "%");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"$s SIMILAR TO ?", "$s SIMILAR TO ? ESCAPE ''", "$s SIMILAR TO ? ESCAPE '#'"})
  void similarTo(String expression) throws SQLException {
    compare(
        expression,
        () ->
            some(
                words(
                    "% % % % _ _ a* b? | (a|_) (%)+ . $ ^ \\\\ \\d #w #_ \\\" [%_] []%] [^]a] [^^] [[:alpha:]_] a{1,2}"),
                5));
  }

  @Test
  void classesHaveTheSameCharacters() throws SQLException {
    // Later blocks have changed between the versions of Unicode that the two may have.
    String characters =
        Stream.of(
                IntStream.range(1, 0x300),
                IntStream.range(0x660, 0x66e),
                IntStream.range(0x2000, 0x2065))
            .flatMap(block -> block.mapToObj(Character::toString))
            .collect(Collectors.joining());
    for (String name :
        words(
            "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit")) {
      String sql = "SELECT REGEXP_REPLACE($s, ?, '', 'g')";
      String pattern = "[^[:" + name + ":]]";
      assertThat(answer(ours, sql, characters, pattern))
          .as(name)
          .isNotEqualTo(REFUSED)
          .isEqualTo(answer(theirs, sql, characters, pattern));
    }
  }

  private void compare(String expression, Supplier<String> patterns) throws SQLException {
    List<String> differences = new ArrayList<>();
    int compared = 0;
    int refused = 0;
    for (int i = 0; i < TRIALS; i++) {
      String text = some(random.nextBoolean() ? LETTERS : words("a b"), 7);
      String pattern = patterns.get();
      String expected = answer(theirs, "SELECT " + expression, text, pattern);
      String actual = answer(ours, "SELECT " + expression, text, pattern);
      if (!expected.equals(REFUSED)) {
        compared++;
        if (actual.equals(REFUSED)) {
          refused++;
        } else if (!actual.equals(expected)) {
          differences.add(
              "%s on %s: %s, not %s"
                  .formatted(pattern, text, actual, expected)
                  .replace("\n", "\\n")
                  .replace("\r", "\\r"));
        }
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%s: %d compared, %d differ, %d refused%n",
        expression,
        compared,
        differences.size(),
        refused);
    differences.sort(Comparator.comparingInt(String::length));
    assertThat(String.join("\n", differences.subList(0, Math.min(differences.size(), 10))))
        .isEmpty();
    assertThat(compared).isGreaterThan(TRIALS / 2);
    assertThat(refused).isLessThan(compared / 20);
  }

  private String regex(int depth) {
    StringBuilder regex = new StringBuilder();
    for (int pieces = 1 + random.nextInt(3); pieces > 0; pieces--) {
      int kind = random.nextInt(depth == 0 ? 12 : 20);
      if (kind == 0) {
        regex.append(pick(CONSTRAINTS));
      } else if (kind == 12) {
        regex.append(pick(words("(?= (?! (?<= (?<!"))).append(regex(0)).append(')');
      } else {
        regex.append(
            kind > 12
                ? (kind == 13 ? "(?:" : "(") + regex(depth - 1) + ")"
                : pick(random.nextBoolean() ? ATOMS : words("a b")));
        regex.append(random.nextInt(5) < 2 ? pick(QUANTIFIERS) : "");
      }
      regex.append(random.nextInt(8) == 0 ? "|" : "");
    }
    return regex.toString();
  }

  private String some(List<String> items, int most) {
    return Stream.generate(() -> pick(items))
        .limit(random.nextInt(most + 1))
        .collect(Collectors.joining());
  }

  private String pick(List<String> items) {
    return items.get(random.nextInt(items.size()));
  }

  private static List<String> words(String text) {
    return List.of(text.split(" ", -1));
  }

  private static String answer(Connection connection, String sql, String text, String pattern)
      throws SQLException {
    String subject = connection.equals(ours) ? "?" : "(? COLLATE \"C.utf8\")";
    try (PreparedStatement query = connection.prepareStatement(sql.replace("$s", subject))) {
      query.setString(1, text);
      query.setString(2, pattern);
      ResultSet row = query.executeQuery();
      assertThat(row.next()).isTrue();
      return String.valueOf(row.getObject(1));
    } catch (SQLException e) {
      if (!e.getSQLState().startsWith("22")) {
        throw e;
      }
      return REFUSED;
    }
  }
}
