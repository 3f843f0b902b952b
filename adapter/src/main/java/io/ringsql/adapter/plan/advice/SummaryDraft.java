package io.ringsql.adapter.plan.advice;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import com.google.common.base.Ascii;
import io.ringsql.adapter.plan.guard.SqlNames;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The query of a summary of one table. Each map takes an expression's SQL to a name for its column.
 *
 * @param keys what it groups by, or for a copy its partition key
 * @param columns its measures, or for a copy the table's columns that it has
 * @param needsConditions whether a key or column could fail on the rows that those leave out
 * @param isCopy whether it has each of the table's rows, under another key
 */
public record SummaryDraft(
    Table table,
    Map<String, String> keys,
    Map<String, String> columns,
    Set<String> conditions,
    boolean needsConditions,
    boolean isCopy) {
  /** Returns this with the columns of another draft too. */
  public SummaryDraft withColumnsOf(SummaryDraft other) {
    Map<String, String> both = new LinkedHashMap<>(columns);
    other.columns.forEach(both::putIfAbsent);
    return new SummaryDraft(
        table, keys, both, conditions, needsConditions || other.needsConditions, isCopy);
  }

  /** Says whether this is worth a try in place of another draft, once it has that one's columns. */
  public boolean mightReplace(SummaryDraft other) {
    return table.equals(other.table)
        && isCopy == other.isCopy
        && other.conditions.containsAll(conditions)
        && (!other.needsConditions || conditions.equals(other.conditions))
        // A key that is computed, such as a month, may follow from other keys.
        && other.keys.keySet().stream().allMatch(key -> keys.containsKey(key) || key.contains("("));
  }

  /** Says whether it groups by a timestamp itself, and so may be nearly as large as its table. */
  public boolean groupsByInstant() {
    return !isCopy
        && table.columns().stream()
            .anyMatch(
                column ->
                    column.type() == ScalarType.TIMESTAMP
                        && keys.containsKey(SqlNames.of(column.name())));
  }

  /** Suggests a name, which may be taken. */
  public String name() {
    return table.name() + (keys.isEmpty() ? "_totals" : "_by_" + String.join("_", keys.values()));
  }

  /** Returns its PRIMARY KEY clause, which only a copy has. */
  public Optional<String> primaryKey() {
    Map<String, String> names = names();
    String partitionKey = keys.keySet().stream().map(names::get).collect(joining(", ", "(", ")"));
    Stream<String> clustering =
        table.primaryKey().stream()
            .map(column -> SqlNames.of(column.name()))
            .filter(column -> !keys.containsKey(column));
    return Optional.of(
            Stream.concat(Stream.of(partitionKey), clustering)
                .collect(joining(", ", "PRIMARY KEY (", ")")))
        .filter(any -> isCopy);
  }

  public String query() {
    List<String> items = new ArrayList<>();
    names().forEach((sql, name) -> items.add(sql.equals(name) ? sql : sql + " AS " + name));
    StringBuilder text = new StringBuilder("SELECT /*+ FULL_SCAN */ ");
    text.append(String.join(",\n  ", items)).append("\nFROM ").append(SqlNames.of(table));
    if (!conditions.isEmpty()) {
      text.append("\nWHERE ").append(String.join(" AND ", conditions));
    }
    if (!isCopy && !keys.isEmpty()) {
      text.append(
          IntStream.rangeClosed(1, keys.size())
              .mapToObj(Integer::toString)
              .collect(joining(", ", "\nGROUP BY ", "")));
    }
    return text.toString();
  }

  /** Gives each column a name of its own. One of the table's keeps the name that it has. */
  private Map<String, String> names() {
    Map<String, String> names = new LinkedHashMap<>(keys);
    columns.forEach(names::putIfAbsent);
    Set<String> taken =
        table.columns().stream().map(TableColumn::name).collect(toCollection(HashSet::new));
    names.replaceAll(
        (sql, name) -> sql.equals(SqlNames.of(name)) ? sql : SqlNames.of(unused(name, taken::add)));
    return names;
  }

  /** Returns a plain name like the one given, which every store takes, and {@code claim} too. */
  public static String unused(String wanted, Predicate<String> claim) {
    String plain =
        wanted.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_").replaceAll("^_|_$", "");
    String stem = Ascii.truncate(plain.matches("[a-z].*") ? plain : "c" + plain, 36, "");
    String name = stem;
    for (int number = 2; !claim.test(name); number++) {
      name = stem + "_" + number;
    }
    return name;
  }
}
