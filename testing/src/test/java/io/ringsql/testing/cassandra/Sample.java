package io.ringsql.testing.cassandra;

import static java.sql.JDBCType.ARRAY;
import static java.sql.JDBCType.BIGINT;
import static java.sql.JDBCType.BOOLEAN;
import static java.sql.JDBCType.DATE;
import static java.sql.JDBCType.DECIMAL;
import static java.sql.JDBCType.DOUBLE;
import static java.sql.JDBCType.INTEGER;
import static java.sql.JDBCType.OTHER;
import static java.sql.JDBCType.REAL;
import static java.sql.JDBCType.SMALLINT;
import static java.sql.JDBCType.STRUCT;
import static java.sql.JDBCType.TIME;
import static java.sql.JDBCType.TIMESTAMP;
import static java.sql.JDBCType.TINYINT;
import static java.sql.JDBCType.VARBINARY;
import static java.sql.JDBCType.VARCHAR;

import io.ringsql.storage.cassandra.TestCassandra;
import java.sql.JDBCType;
import java.util.List;
import java.util.stream.Stream;

/** One value of a CQL type: as CQL writes it, as SQL writes it, and as getString shows it. */
record Sample(String type, JDBCType jdbcType, String cql, String sql, String text) {
  static final List<String> USER_TYPES =
      List.of(
          "CREATE TYPE place (city text, \"Zip Code\" int)",
          "CREATE TYPE visit (site frozen<place>, days frozen<list<date>>)");

  static final List<Sample> ALL =
      Stream.of(
              quoted("text", VARCHAR, "İı 😀"),
              quoted("text", VARCHAR, ""),
              quoted("varchar", VARCHAR, "padded "),
              quoted("ascii", VARCHAR, "plain"),
              bare("tinyint", TINYINT, "-128"),
              bare("smallint", SMALLINT, "32767"),
              bare("int", INTEGER, "-2147483648"),
              bare("bigint", BIGINT, "9223372036854775807"),
              bare("varint", DECIMAL, "-123456789012345678901234567890123456789012"),
              bare("decimal", DECIMAL, "12345678901234567890.123456789012345678900"),
              bare("float", REAL, "1.1"),
              bare("double", DOUBLE, "0.1"),
              new Sample("double", DOUBLE, "NaN", "'NaN'", "NaN"),
              bare("boolean", BOOLEAN, "true"),
              new Sample("blob", VARBINARY, "0x00ff", "X'00ff'", "0x00ff"),
              new Sample("blob", VARBINARY, "0x", "X''", "0x"),
              quoted("inet", VARCHAR, "192.0.2.7"),
              quoted("inet", VARCHAR, "2001:db8:0:0:0:0:0:7"),
              quoted("date", DATE, "2024-03-10"),
              quoted("date", DATE, "1969-12-31"),
              quoted("time", TIME, "23:59:59.123456789"),
              // St. John's and Lord Howe Island skip these times of day.
              timestamp("2024-03-10 02:30:00.123"),
              timestamp("2024-10-06 02:15:00.001"),
              timestamp("1969-12-31 23:59:59.999"),
              uuid("uuid", "f47ac10b-58cc-4372-a567-0e02b2c3d479"),
              uuid("timeuuid", "5b6962dd-3f90-11ee-8c93-0242ac120002"),
              new Sample("duration", VARCHAR, "1y2mo3d4h5ns", "'1y2mo3d4h5ns'", "1y2mo3d4h5ns"),
              new Sample("duration", VARCHAR, "-90m", "'-90m'", "-1h30m"),
              new Sample("list<int>", ARRAY, "[2, 1, 2]", "ARRAY[2, 1, 2]", "[2,1,2]"),
              new Sample("set<text>", ARRAY, "{'bb', 'a'}", "ARRAY['bb', 'a']", "[\"a\",\"bb\"]"),
              new Sample("frozen<set<int>>", ARRAY, "{1, -1}", "ARRAY[1, -1]", "[-1,1]"),
              new Sample("frozen<list<int>>", ARRAY, "[]", "'[]'", "[]"),
              new Sample(
                  "list<duration>", ARRAY, "[2d, 1s]", "ARRAY['2d', '1s']", "[\"2d\",\"1s\"]"),
              new Sample(
                  "list<timestamp>",
                  ARRAY,
                  "['2024-03-10 02:30:00.123Z']",
                  "ARRAY[TIMESTAMP '2024-03-10 02:30:00.123']",
                  "[\"2024-03-10 02:30:00.123\"]"),
              new Sample(
                  "vector<float, 2>", ARRAY, "[0.5, -1.5]", "ARRAY[0.5, -1.5]", "[0.5,-1.5]"),
              new Sample("vector<smallint, 2>", ARRAY, "[1, 2]", "ARRAY[1, 2]", "[1,2]"),
              new Sample(
                  "vector<text, 2>", ARRAY, "['a', 'bb']", "ARRAY['a', 'bb']", "[\"a\",\"bb\"]"),
              new Sample(
                  "map<text, int>",
                  OTHER,
                  "{'b': 1, 'a': 2}",
                  "MAP['b', 1, 'a', 2]",
                  json("{'a':2,'b':1}")),
              new Sample(
                  "map<date, frozen<list<decimal>>>",
                  OTHER,
                  "{'2024-03-10': [1.50, 2.25]}",
                  "MAP[DATE '2024-03-10', ARRAY[1.50, 2.25]]",
                  json("{'2024-03-10':[1.50,2.25]}")),
              new Sample(
                  "frozen<map<frozen<set<int>>, blob>>",
                  OTHER,
                  "{{2, 1}: 0xff}",
                  "MAP[ARRAY[2, 1], X'ff']",
                  json("{'[1,2]':'0xff'}")),
              new Sample(
                  "list<frozen<map<int, boolean>>>",
                  ARRAY,
                  "[{1: true}, {2: false}]",
                  "ARRAY[MAP[1, TRUE], MAP[2, FALSE]]",
                  json("[{'1':true},{'2':false}]")),
              new Sample(
                  "tuple<int, text>", STRUCT, "(1, 'a')", "ROW(1, 'a')", json("{'f1':1,'f2':'a'}")),
              new Sample(
                  "tuple<int, tuple<time, duration>>",
                  STRUCT,
                  "(null, ('01:02:03', 5m))",
                  "ROW(NULL, ROW(TIME '01:02:03', '5m'))",
                  json("{'f1':null,'f2':{'f1':'01:02:03','f2':'5m'}}")),
              new Sample(
                  "place",
                  STRUCT,
                  "{city: 'Oslo', \"Zip Code\": 150}",
                  "ROW('Oslo', 150)",
                  json("{'city':'Oslo','Zip Code':150}")),
              new Sample(
                  "frozen<visit>",
                  STRUCT,
                  "{site: {city: 'Oslo', \"Zip Code\": null}, days: ['2024-03-10']}",
                  "ROW(ROW('Oslo', NULL), ARRAY[DATE '2024-03-10'])",
                  json("{'site':{'city':'Oslo','Zip Code':null},'days':['2024-03-10']}")),
              new Sample(
                  "set<frozen<place>>",
                  ARRAY,
                  "{{city: 'Rome', \"Zip Code\": 1}, {city: 'Bern', \"Zip Code\": 2}}",
                  "ARRAY[ROW('Rome', 1), ROW('Bern', 2)]",
                  json("[{'city':'Bern','Zip Code':2},{'city':'Rome','Zip Code':1}]")))
          .filter(sample -> !(TestCassandra.isBefore5() && sample.type().contains("vector")))
          .toList();

  private static Sample bare(String type, JDBCType jdbcType, String text) {
    return new Sample(type, jdbcType, text, text, text);
  }

  private static Sample quoted(String type, JDBCType jdbcType, String text) {
    return new Sample(type, jdbcType, "'" + text + "'", "'" + text + "'", text);
  }

  private static Sample timestamp(String text) {
    return new Sample("timestamp", TIMESTAMP, "'" + text + "Z'", "TIMESTAMP '" + text + "'", text);
  }

  private static Sample uuid(String type, String text) {
    return new Sample(type, OTHER, text, "UUID '" + text + "'", text);
  }

  private static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }

  /** Its column in a table that has one for each sample. */
  String column() {
    return "c" + ALL.indexOf(this);
  }

  @Override
  public String toString() {
    return type + " " + cql;
  }
}
