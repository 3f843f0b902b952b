package io.ringsql.testing.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Writes a result as sqllogictest records it, and compares the two. */
final class LogicAnswer {
  private static final String HASH = " values hashing to ";

  private LogicAnswer() {}

  static Optional<Failure> check(LogicRecord.Query query, ResultSet result) throws SQLException {
    int columns = result.getMetaData().getColumnCount();
    if (columns != query.types().length()) {
      return Optional.of(Failure.wrong("Gave " + columns + " columns for " + query.types()));
    }
    List<String> values = values(query, result);
    boolean hashed = query.expected().size() == 1 && query.expected().get(0).contains(HASH);
    List<String> actual = hashed ? List.of(values.size() + HASH + md5(values)) : values;
    return actual.equals(query.expected())
        ? Optional.empty()
        : Optional.of(Failure.wrong("Gave " + actual + " for " + query.expected()));
  }

  private static List<String> values(LogicRecord.Query query, ResultSet result)
      throws SQLException {
    List<String[]> rows = new ArrayList<>();
    while (result.next()) {
      String[] row = new String[query.types().length()];
      for (int i = 0; i < row.length; i++) {
        row[i] = text(query.types().charAt(i), result.getObject(i + 1));
      }
      rows.add(row);
    }
    if (query.sort().equals("rowsort")) {
      rows.sort(Arrays::compare);
    }
    List<String> values = rows.stream().flatMap(Arrays::stream).toList();
    return query.sort().equals("valuesort") ? values.stream().sorted().toList() : values;
  }

  private static String text(char type, Object value) {
    if (value == null) {
      return "NULL";
    }
    return switch (type) {
      case 'I' -> number(value).toBigInteger().toString();
      case 'R' -> String.format(Locale.ROOT, "%.3f", number(value));
      default -> value.toString().isEmpty() ? "(empty)" : value.toString();
    };
  }

  /** The files were written by SQLite, which reads a truth value as 1 or 0, and a word as 0. */
  private static BigDecimal number(Object value) {
    if (value instanceof Number) {
      return new BigDecimal(value.toString());
    }
    return value.equals(true) ? BigDecimal.ONE : BigDecimal.ZERO;
  }

  private static String md5(List<String> values) {
    try {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      values.forEach(value -> digest.update((value + "\n").getBytes(UTF_8)));
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has MD5", e);
    }
  }
}
