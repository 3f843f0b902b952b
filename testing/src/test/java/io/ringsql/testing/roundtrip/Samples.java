package io.ringsql.testing.roundtrip;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TimeZone;
import java.util.UUID;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;

/** Random scalars of every class that a program can pass, with more digits than columns keep. */
final class Samples {
  private static final ZoneId ELSEWHERE = ZoneId.of("Asia/Kathmandu");

  /** A value, the JDBC type that it has, and the literals that spell it. */
  record Sample(Object value, int jdbcType, List<String> literals) {
    Sample(Object value, int jdbcType, String... literals) {
      this(value, jdbcType, List.of(literals));
    }
  }

  private Samples() {}

  /** Every draw has the same kinds of value in the same order. */
  static List<Sample> draw(Random random) {
    List<Sample> samples = new ArrayList<>(numbers(random));
    samples.addAll(times(random));
    byte[] bytes = new byte[1 + random.nextInt(4)];
    random.nextBytes(bytes);
    UUID id = new UUID((random.nextLong() & ~0xf000L) | 0x4000, random.nextLong());
    UUID timeId = new UUID((random.nextLong() & ~0xf000L) | 0x1000, random.nextLong());
    boolean truth = random.nextBoolean();
    samples.add(new Sample(truth, Types.BOOLEAN, String.valueOf(truth)));
    samples.add(new Sample(id, Types.OTHER, "UUID '" + id + "'"));
    samples.add(
        new Sample(timeId, Types.OTHER, "UUID '" + timeId + "'", "'" + timeId + "'::timeuuid"));
    List<String> texts =
        new ArrayList<>(
            List.of(
                "é🚀 '" + random.nextInt(),
                " 0" + random.nextInt(99),
                "0x" + HexFormat.of().formatHex(bytes),
                "10.0.0." + random.nextInt(256),
                "::" + random.nextInt(9999),
                id.toString().toUpperCase(Locale.ROOT),
                "NaN",
                "-0"));
    samples.stream()
        .map(Sample::value)
        .filter(
            value ->
                !(value instanceof Calendar
                    || value.getClass() == java.util.Date.class
                    || value instanceof ZonedDateTime))
        .forEach(value -> texts.add(value.toString()));
    texts.forEach(text -> samples.add(new Sample(text, Types.VARCHAR, quoted(text))));
    samples.add(new Sample(bytes, Types.VARBINARY, "X'" + HexFormat.of().formatHex(bytes) + "'"));
    samples.add(new Sample((char) ('1' + random.nextInt(9)), Types.CHAR));
    samples.add(new Sample(InetAddresses.fromInteger(random.nextInt()), Types.OTHER));
    return samples;
  }

  /** Returns each literal of a sample, and each setter that takes it. */
  static List<Given> ways(Sample sample) {
    Object value = sample.value();
    List<Given> ways = new ArrayList<>();
    sample.literals().forEach(sql -> ways.add(Given.literal(sql, value)));
    Map<String, Given.Setter> setters = new LinkedHashMap<>();
    setters.put("setObject", (s, i) -> s.setObject(i, value));
    setters.put("setObject with a type", (s, i) -> s.setObject(i, value, sample.jdbcType()));
    Calendar calendar = Calendar.getInstance(TimeZone.getTimeZone(ELSEWHERE), Locale.ROOT);
    if (value instanceof Boolean truth) {
      setters.put("setBoolean", (s, i) -> s.setBoolean(i, truth));
    } else if (value instanceof Byte number) {
      setters.put("setByte", (s, i) -> s.setByte(i, number));
    } else if (value instanceof Short number) {
      setters.put("setShort", (s, i) -> s.setShort(i, number));
    } else if (value instanceof Integer number) {
      setters.put("setInt", (s, i) -> s.setInt(i, number));
    } else if (value instanceof Long number) {
      setters.put("setLong", (s, i) -> s.setLong(i, number));
    } else if (value instanceof Float number) {
      setters.put("setFloat", (s, i) -> s.setFloat(i, number));
    } else if (value instanceof Double number) {
      setters.put("setDouble", (s, i) -> s.setDouble(i, number));
    } else if (value instanceof BigDecimal number) {
      setters.put("setBigDecimal", (s, i) -> s.setBigDecimal(i, number));
      setters.put("setObject with a scale", (s, i) -> s.setObject(i, number, Types.DECIMAL, 3));
    } else if (value instanceof Date date) {
      setters.put("setDate", (s, i) -> s.setDate(i, date));
      setters.put("setDate with a calendar", (s, i) -> s.setDate(i, date, calendar));
    } else if (value instanceof Time time) {
      setters.put("setTime", (s, i) -> s.setTime(i, time));
      setters.put("setTime with a calendar", (s, i) -> s.setTime(i, time, calendar));
    } else if (value instanceof Timestamp time) {
      setters.put("setTimestamp", (s, i) -> s.setTimestamp(i, time));
      setters.put("setTimestamp with a calendar", (s, i) -> s.setTimestamp(i, time, calendar));
    } else if (value instanceof byte[] bytes) {
      setters.put("setBytes", (s, i) -> s.setBytes(i, bytes));
      setters.put(
          "setBinaryStream", (s, i) -> s.setBinaryStream(i, new ByteArrayInputStream(bytes)));
      setters.put("setBlob", (s, i) -> s.setBlob(i, new SerialBlob(bytes)));
    } else if (value instanceof String text) {
      setters.put("setString", (s, i) -> s.setString(i, text));
      setters.put("setNString", (s, i) -> s.setNString(i, text));
      setters.put("setCharacterStream", (s, i) -> s.setCharacterStream(i, new StringReader(text)));
      setters.put("setClob", (s, i) -> s.setClob(i, new SerialClob(text.toCharArray())));
      if (text.chars().allMatch(c -> c < 0x80)) {
        setters.put(
            "setAsciiStream",
            (s, i) -> s.setAsciiStream(i, new ByteArrayInputStream(text.getBytes(UTF_8))));
      }
    }
    setters.forEach((method, setter) -> ways.add(Given.parameter(method, value, setter)));
    return ways;
  }

  static String quoted(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static List<Sample> numbers(Random random) {
    byte tiny = (byte) random.nextInt();
    int whole = random.nextInt();
    long big = random.nextLong();
    BigInteger huge = new BigInteger(90, random);
    BigDecimal decimal = BigDecimal.valueOf(random.nextInt(9999) * 10 + 1, 3);
    BigDecimal precise = new BigDecimal(huge, 25);
    float single = decimal.floatValue();
    double real = random.nextDouble() * 100;
    return List.of(
        new Sample(tiny, Types.TINYINT, "" + tiny, tiny + ".0"),
        new Sample((short) whole, Types.SMALLINT),
        new Sample(whole, Types.INTEGER, "" + whole),
        new Sample(big, Types.BIGINT, "" + big),
        new Sample(huge, Types.NUMERIC, "" + huge),
        new Sample(decimal, Types.DECIMAL, "" + decimal, "-" + decimal, decimal + " + 1"),
        new Sample(precise, Types.DECIMAL, precise.toPlainString()),
        new Sample(BigDecimal.valueOf(tiny * 100L, 2), Types.DECIMAL),
        new Sample(single, Types.REAL, single + "::real"),
        new Sample((float) big, Types.REAL),
        new Sample(real, Types.DOUBLE, real + "::float", String.format(Locale.ROOT, "%.17e", real)),
        new Sample((double) big, Types.DOUBLE),
        new Sample((double) tiny, Types.FLOAT, tiny + "e0"),
        new Sample(-0.0, Types.DOUBLE, "-0e0"),
        new Sample(Double.POSITIVE_INFINITY, Types.DOUBLE, "'Infinity'::float"),
        new Sample(Float.NaN, Types.REAL, "'NaN'::real"));
  }

  private static List<Sample> times(Random random) {
    Instant instant = Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000_000));
    LocalDateTime clock = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    LocalDate date = clock.toLocalDate();
    LocalTime time = clock.toLocalTime();
    String text = clock.toString().replace('T', ' ');
    Calendar calendar = Calendar.getInstance(TimeZone.getTimeZone(ELSEWHERE), Locale.ROOT);
    calendar.setTimeInMillis(instant.toEpochMilli());
    return List.of(
        new Sample(
            instant,
            Types.TIMESTAMP_WITH_TIMEZONE,
            "TIMESTAMPTZ '" + text + "'",
            "TIMESTAMP '" + text + "+02'"),
        new Sample(
            clock,
            Types.TIMESTAMP,
            "TIMESTAMP '" + text + "'",
            "{ts '" + text + "'}",
            "'" + text + "'::timestamp"),
        new Sample(instant.atOffset(ZoneOffset.ofHours(-7)), Types.TIMESTAMP_WITH_TIMEZONE),
        new Sample(instant.atZone(ELSEWHERE), Types.TIMESTAMP_WITH_TIMEZONE),
        new Sample(Timestamp.from(instant), Types.TIMESTAMP),
        new Sample(java.util.Date.from(instant), Types.TIMESTAMP),
        new Sample(calendar, Types.TIMESTAMP),
        new Sample(date, Types.DATE, "DATE '" + date + "'", "{d '" + date + "'}"),
        new Sample(Date.valueOf(date), Types.DATE),
        new Sample(time, Types.TIME, "TIME '" + time + "'", "{t '" + time + "'}"),
        new Sample(time.atOffset(ZoneOffset.ofHours(3)), Types.TIME_WITH_TIMEZONE),
        new Sample(Time.valueOf(time), Types.TIME));
  }
}
