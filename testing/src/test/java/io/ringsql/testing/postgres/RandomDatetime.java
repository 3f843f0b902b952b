package io.ringsql.testing.postgres;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * Draws typed expressions over the columns {@code ts}, {@code d} and {@code tm}, with constants
 * close to one change of a zone's clocks.
 */
final class RandomDatetime {
  private static final List<String> ZONES =
      List.of(
          "UTC",
          "America/Chicago",
          "Europe/London",
          "Asia/Kolkata",
          "America/St_Johns",
          "Pacific/Apia",
          "America/Havana",
          "australia/sydney",
          "EST",
          "PDT",
          "CET",
          "+05:30",
          "UTC-3");
  private static final String UNITS =
      "millennium century decade year quarter month week day hour minute second milliseconds";
  private static final String DATE_FIELDS =
      "millennium century decade year isoyear quarter month week day doy dow isodow epoch";
  private static final String TIME_FIELDS = "hour minute second milliseconds microseconds epoch";

  /** For each type, its forms. A name in braces stands for an expression or a constant. */
  private static final Map<String, List<String>> FORMS =
      Map.of(
          "instant",
          forms(
              """
              ({instant} + {interval}); ({instant} - {interval}); ({interval} + {instant})
              ({instant} + '{span}'); ({zoneless} AT TIME ZONE '{zone}'); TIMEZONE('{zone}', {zoneless})
              ({zoneless} AT TIME ZONE INTERVAL '-03:30'); CAST({zoneless} AS TIMESTAMPTZ)
              CAST({date} AS TIMESTAMP WITH TIME ZONE); {instant}::text::timestamptz; {instant}::timestamptz(0)
              DATE_TRUNC('{unit}', {instant}); DATE_TRUNC('{unit}', {date}); DATE_TRUNC('{unit}', {instant}, '{zone}')
              DATE_BIN('{stride}', {instant}, '2001-01-01'); DATE_BIN(INTERVAL '{stride}', {instant}, TIMESTAMP '1950-03-04 05:06')
              TO_TIMESTAMP(EXTRACT(EPOCH FROM {instant})); TO_TIMESTAMP(TO_CHAR({zoneless}, 'DD/MM/YYYY HH24:MI'), 'DD/MM/YYYY HH24:MI')
              TO_TIMESTAMP('{day} 01:30 -03:30', 'YYYY-MM-DD HH24:MI TZH:TZM')
              MAKE_TIMESTAMPTZ({parts}); MAKE_TIMESTAMPTZ({parts}, 'Asia/Tokyo')
              GREATEST({instant}, {zoneless}); LEAST({date}, {instant}); COALESCE(NULL, {zoneless}, {instant})
              CASE WHEN {truth} THEN {instant} ELSE {date} END
              """),
          "zoneless",
          forms(
              """
              ({zoneless} + {interval}); ({zoneless} - {interval}); ({date} + {interval}); ({date} - {interval})
              ({date} + {time}); ({instant} AT TIME ZONE '{zone}'); ({date} AT TIME ZONE '{zone}')
              ({instant} AT TIME ZONE INTERVAL '5:45'); {instant}::timestamp; CAST({date} AS TIMESTAMP WITHOUT TIME ZONE)
              CAST({zoneless} AS TIMESTAMP(1)); {zoneless}::text::timestamp; DATE_TRUNC('{unit}', {zoneless})
              DATE_BIN('{stride}', {zoneless}, '2001-01-01'); MAKE_TIMESTAMP({parts}); GREATEST({date}, {zoneless})
              """),
          "date",
          forms(
              """
              {instant}::date; CAST({zoneless} AS DATE); DATE({instant}); DATE({zoneless}); ({date} + {count}); ({date} - {count})
              TO_DATE(TO_CHAR({instant}, 'Mon DD YYYY'), 'Mon DD YYYY')
              """),
          "time",
          forms(
              """
              {instant}::time; CAST({zoneless} AS TIME); ({time} + {interval}); ({time} - {interval}); {interval}::time
              """),
          "interval",
          forms(
              """
              ({instant} - {instant}); ({zoneless} - {zoneless}); ({instant} - {zoneless}); ({date} - {instant})
              ({zoneless} - {date}); ({time} - {time}); ({interval} + {interval}); ({interval} - {interval}); (- {interval})
              ({interval} * {count}); ({count} * {interval}); AGE({instant}, {instant}); AGE({zoneless}, {zoneless})
              AGE({date}, {zoneless}); AGE({date}, {date}); JUSTIFY_HOURS({interval}); JUSTIFY_DAYS({interval}); JUSTIFY_INTERVAL({interval})
              DATE_TRUNC('{part}', {interval}); {interval}::text::interval; {time}::interval; CAST({interval} AS INTERVAL HOUR)
              MAKE_INTERVAL(0, {count}, 0, {count}, {count}); GREATEST({interval}, INTERVAL '1 day 0.001 s')
              """),
          "truth",
          forms(
              """
              ({instant} {relation} {instant}); ({instant} {relation} {zoneless}); ({date} {relation} {instant})
              ({zoneless} {relation} {date}); ({instant} {relation} '{clock}'); ({zoneless} {relation} '{clock}')
              ({interval} {relation} {interval}); ({instant} BETWEEN {date} AND {zoneless}); ({instant}::date IN ({date}, '{day}'))
              (({instant}, {interval}) OVERLAPS ({instant}, {instant})); (({date}, {date}) OVERLAPS ({zoneless}, {zoneless}))
              """),
          "answer",
          forms(
              """
              {instant}; {instant}; {instant}; {zoneless}; {zoneless}; {date}; {time}; {interval}; {interval}; {truth}; {truth}
              EXTRACT({dateField} FROM {instant}); EXTRACT({timeField} FROM {instant}); EXTRACT({zoneField} FROM {instant})
              EXTRACT({dateField} FROM {zoneless}); EXTRACT({dateField} FROM {date}); EXTRACT({timeField} FROM {time})
              EXTRACT({part} FROM {interval}); EXTRACT(EPOCH FROM {interval}); DATE_PART('{dateField}', {date})
              EXTRACT(MONTH FROM {date}) / 4; TIMESTAMP 'epoch' + {interval}; DATE_TRUNC('hour', {time})
              DATE_PART('{timeField}', {instant}); ({date} - {date}); {interval} * {factor}; {interval} / {factor}
              {zoneless} + {interval} / 7; TO_CHAR({instant}, '{template}'); TO_CHAR({zoneless}, '{template}'); TO_CHAR({date}, '{template}')
              TO_CHAR(ts + '{span}', 'HH24 OF') || TO_CHAR(ts, ' TZ'); 'at ' || {instant}; CONCAT({zoneless}, ' ', {interval})
              """));

  private static final Map<String, List<String>> CONSTANTS =
      Map.ofEntries(
          Map.entry(
              "instant",
              forms(
                  "ts; ts; TIMESTAMPTZ '{clock}'; '{clock}'::timestamptz; TIMESTAMP WITH TIME ZONE '{clock}{offset}'")),
          Map.entry(
              "zoneless",
              forms(
                  "TIMESTAMP '{clock}'; '{clock}'::timestamp; TIMESTAMP WITHOUT TIME ZONE '{clock}'")),
          Map.entry("date", forms("d; DATE '{day}'; '{clock}'::date")),
          Map.entry("time", forms("tm; TIME '02:30'; TIME '23:59:59.999'; TIME '00:00'")),
          Map.entry("truth", forms("(ts > '{clock}')")),
          Map.entry(
              "interval",
              forms(
                  """
              INTERVAL '{span}'; INTERVAL '{span}'; '{span}'::interval; INTERVAL '{count}' DAY; INTERVAL '{count}' HOUR
              INTERVAL '{count}' MONTH; INTERVAL '{count}.5' MINUTE; INTERVAL '{count} 2:03' DAY TO MINUTE; INTERVAL '{count} 2' DAY TO HOUR
              INTERVAL '1-{small}' YEAR TO MONTH; INTERVAL '{small}:30' MINUTE TO SECOND; INTERVAL '1.256' SECOND(2)
              """)),
          Map.entry(
              "span",
              forms(
                  """
              {count} day; {count} days; {count} hours; {count} mon; {count} weeks; {count}0 minutes; 24 hours; 1 day; -1 day; 1 hour
              {count} months {count} days; {count} day {count}:30; {count} year {count} mon {count} d 04:05:06.007; {count}.5 days
              {count}.25 months; 1.5 years; {small} days {small} hours ago; P{small}M{small}DT{small}H30M; {small}h30m; {small}:30.25; {count}
              """)),
          Map.entry(
              "offset",
              forms(
                  "Z; +00; -05; +05:45; -0330; +1;  UTC;  EST;  CEST;  America/New_York;  Australia/Lord_Howe")),
          Map.entry("zone", ZONES),
          Map.entry("unit", words(UNITS)),
          Map.entry("dateField", words(DATE_FIELDS)),
          Map.entry("timeField", words(TIME_FIELDS)),
          Map.entry("zoneField", words("timezone timezone_hour timezone_minute")),
          Map.entry("part", words("decade year quarter month day hour minute second")),
          Map.entry("stride", forms("15 minutes; 1 hour; 90 minutes; 1 day; 7 days")),
          Map.entry("count", words("0 1 1 2 3 7 11 25 31 -1 -1 -2 -6 -24 -45")),
          Map.entry("small", words("0 1 2 5 11")),
          Map.entry("factor", words("0.5 1.5 3 7 -2.25 0.1 1e-3 365.25")),
          Map.entry("relation", words("= <> < <= > >=")),
          Map.entry(
              "template",
              forms(
                  """
              YYYY-MM-DD HH24:MI:SS.MS; Dy DD Mon YY HH12:MI am; IYYY-IW-ID DDD Q WW; FMMonth FMDD, Day; HH24:MI OF; HH24 TZH:TZM; J SSSS US
              """)));

  private static final Pattern SLOT = Pattern.compile("\\{(\\w+)}");
  private static final int MAX_DEPTH = 4;

  private final Random random;
  private final ZoneOffsetTransition change;

  RandomDatetime(Random random, ZoneOffsetTransition change) {
    this.random = random;
    this.change = change;
  }

  String expression() {
    return fill("answer", 2 + random.nextInt(MAX_DEPTH - 1));
  }

  /** Returns a time at or near the change, or some whole days or months from it. */
  LocalDateTime clock() {
    LocalDateTime near = change.getDateTimeBefore().plusMinutes(15L * random.nextInt(-6, 7));
    return switch (random.nextInt(8)) {
      case 0 -> near.plusDays(random.nextInt(-7, 8));
      case 1 -> near.plusMonths(random.nextInt(-2, 3));
      case 2 -> near.minusDays(1);
      case 3 -> near.plus(Duration.ofMillis(random.nextInt(-100_000_000, 100_000_000)));
      case 4 -> near.minus(Duration.ofMillis(1));
      default -> near;
    };
  }

  private String fill(String slot, int depth) {
    return switch (slot) {
      case "clock" -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(clock()).replace('T', ' ');
      case "day" -> clock().toLocalDate().toString();
      case "parts" ->
          DateTimeFormatter.ofPattern("u, M, d, H, m, s.SSS", Locale.ROOT).format(clock());
      default -> {
        boolean nests = depth > 0 && FORMS.containsKey(slot);
        List<String> forms = nests ? FORMS.get(slot) : CONSTANTS.get(slot);
        yield SLOT.matcher(forms.get(random.nextInt(forms.size())))
            .replaceAll(inner -> fill(inner.group(1), depth - 1 - random.nextInt(2)));
      }
    };
  }

  private static List<String> forms(String text) {
    return List.of(text.strip().split("; |\n", -1));
  }

  private static List<String> words(String text) {
    return List.of(text.split(" ", -1));
  }
}
