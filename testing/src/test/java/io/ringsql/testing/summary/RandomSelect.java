package io.ringsql.testing.summary;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A SELECT on the tables of {@link RewriteTest}, in parts, from which others like it are drawn. */
record RandomSelect(
    String from, List<String> conditions, List<String> keys, List<String> measures, String having) {
  private static final List<String> FROMS =
      List.of(
          "sale",
          "sale JOIN shop ON name = shop",
          "sale LEFT JOIN shop ON name = shop",
          "shop LEFT JOIN sale ON shop = name",
          "sale RIGHT JOIN shop ON shop = name AND item = 'tea'",
          "shop JOIN sale ON shop <> name",
          "(SELECT * FROM sale WHERE qty > 1) s",
          "sale FULL JOIN shop ON shop = name");

  /** What a summary groups by, each with what a query might then group by. */
  private static final Map<String, List<String>> KEYS =
      new TreeMap<>(
          Map.of(
              "shop", List.of("shop", "UPPER(shop)"),
              "item", List.of("item", "COALESCE(item, 'none')", "item IS NULL"),
              "qty", List.of("qty", "qty % 2"),
              "price", List.of("price", "price::text", "price > 1"),
              "COALESCE(qty, 0)", List.of("COALESCE(qty, 0)", "qty"),
              "day", List.of("day", "DATE_TRUNC('month', day)", "EXTRACT(dow FROM day)"),
              "DATE_TRUNC('hour', at)", buckets("hour", "day", "week", "minute"),
              "DATE_TRUNC('day', at)", buckets("day", "week", "month", "hour"),
              "DATE_TRUNC('week', at)", buckets("week", "week", "month"),
              "at::date", buckets("day", "month", "year")));

  /** What a summary stores, each with what a query might then ask for. */
  private static final Map<String, List<String>> MEASURES =
      new TreeMap<>(
          Map.of(
              "COUNT(*)",
                  List.of(
                      "COUNT(*)",
                      "COUNT(id)",
                      "COUNT(item)",
                      "SUM(2)",
                      "MAX(1)",
                      "COUNT(*) FILTER (WHERE item = 'tea')",
                      "AVG(qty)",
                      "SUM(price)::text"),
              "SUM(qty), COUNT(qty)",
                  List.of(
                      "SUM(qty)", "AVG(qty)", "COUNT(qty)", "SUM(qty) FILTER (WHERE shop <> 'a')"),
              "SUM(price), COUNT(price)", List.of("SUM(price)::text", "AVG(price)"),
              "SUM(weight), COUNT(weight)", List.of("SUM(weight)", "AVG(weight)"),
              "MIN(at), MAX(item)", List.of("MIN(at)", "MAX(item)", "MIN(item)"),
              "COUNT(*) FILTER (WHERE qty <= 2)",
                  List.of("COUNT(*) FILTER (WHERE qty <= 2)", "COUNT(*) FILTER (WHERE qty <= 3)"),
              "SUM(COALESCE(qty, 7))", List.of("SUM(COALESCE(qty, 7))", "SUM(COALESCE(qty, 8))"),
              "COUNT(DISTINCT item), MEDIAN(qty)",
                  List.of("COUNT(DISTINCT item)", "MEDIAN(qty)", "COUNT(DISTINCT shop)"),
              "ROUND(AVG(qty), 1)", List.of("ROUND(AVG(qty), 1)", "AVG(qty)"),
              "BOOL_OR(qty > 3)", List.of("BOOL_OR(qty > 3)", "BOOL_AND(qty > 3)")));

  private static final List<String> CONDITIONS =
      List.of(
          "shop = 'a'",
          "shop = 'b'",
          "shop IN ('a', 'b')",
          "shop = 'nowhere'",
          "item IS NOT NULL",
          "item IS NULL",
          "item = 'tea'",
          "qty > 1",
          "qty > 2",
          "price = 1.0",
          "day >= '@DAY'",
          "at >= '@DAY'",
          "at < '@DAY'",
          "at <= '@DAY'",
          "at >= '@DAY 03:00'",
          "at < '@DAY 03:10'",
          "at <= '@DAY 23:59:59.999'",
          "at::date = '@DAY'",
          "shop IN (SELECT name FROM shop WHERE tax > 1)",
          "item IN (SELECT item FROM sale WHERE shop = 'a')",
          "qty > (SELECT tax FROM shop own WHERE own.name = shop)");

  private static List<String> buckets(String... units) {
    List<String> forms =
        new ArrayList<>(List.of("at::date", "TO_CHAR(at, 'YYYY-MM')", "TO_CHAR(at, 'Dy HH24')"));
    for (String unit : units) {
      forms.add("DATE_TRUNC('" + unit + "', at)");
      forms.add("EXTRACT(" + unit + " FROM at)");
      forms.add("DATE_TRUNC('" + unit + "', at::timestamp)");
    }
    return forms;
  }

  static RandomSelect summary(Random random) {
    String from = random.nextInt(3) > 0 ? "sale" : pick(FROMS, random);
    List<String> keys = some(KEYS.keySet(), random.nextInt(5), random);
    if (from.contains("name") && random.nextBoolean()) {
      keys.add("town");
    }
    List<String> measures = some(MEASURES.keySet(), 5, random);
    if (random.nextInt(4) > 0) {
      measures.add("COUNT(*)");
    }
    boolean isCopy = !keys.isEmpty() && random.nextInt(8) == 0;
    return new RandomSelect(
        from,
        some(CONDITIONS, random.nextInt(4) / 3, random),
        keys,
        isCopy ? List.of() : measures,
        !isCopy && random.nextInt(10) == 0 ? "COUNT(*) > 2" : "");
  }

  /** Draws a query that this summary is likely, but not sure, to answer. */
  RandomSelect query(Random random) {
    String otherFrom = from.equals("sale") && random.nextInt(3) == 0 ? pick(FROMS, random) : from;
    List<String> groups = new ArrayList<>(random.nextInt(4) == 0 ? keys : List.of());
    some(keys, random.nextInt(3), random)
        .forEach(key -> groups.add(pick(KEYS.getOrDefault(key, List.of(key)), random)));
    List<String> asked = new ArrayList<>();
    some(measures.isEmpty() ? List.of("COUNT(*)") : measures, 1 + random.nextInt(2), random)
        .forEach(stored -> asked.add(pick(MEASURES.get(stored), random)));
    if (otherFrom.contains("name")) {
      groups.addAll(some(List.of("town"), random.nextInt(2), random));
      asked.addAll(
          some(List.of("SUM(tax)", "MAX(tax)", "COUNT(town)"), random.nextInt(3) / 2, random));
    }
    List<String> tests = new ArrayList<>(random.nextInt(6) > 0 ? conditions : List.of());
    for (String test : some(CONDITIONS, random.nextInt(4), random)) {
      String column = test.split("\\W", 2)[0];
      if (random.nextInt(8) == 0 || keys.stream().anyMatch(key -> key.contains(column))) {
        tests.add(test);
      }
    }
    return new RandomSelect(
        otherFrom,
        tests,
        groups.stream().distinct().toList(),
        asked,
        random.nextInt(8) == 0 ? "COUNT(*) > " + (2 + random.nextInt(2)) : having);
  }

  String sql(boolean rollsUp) {
    String items = String.join(", ", Stream.concat(keys.stream(), measures.stream()).toList());
    String groups = String.join(", ", keys);
    return "SELECT "
        + items
        + " FROM "
        + from
        + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions))
        + (keys.isEmpty() || measures.isEmpty()
            ? ""
            : " GROUP BY " + (rollsUp ? "ROLLUP (" + groups + ")" : groups))
        + (having.isEmpty() ? "" : " HAVING " + having);
  }

  private static List<String> some(Collection<String> choices, int count, Random random) {
    List<String> shuffled = new ArrayList<>(choices);
    Collections.shuffle(shuffled, random);
    return new ArrayList<>(shuffled.subList(0, Math.min(count, shuffled.size())));
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
