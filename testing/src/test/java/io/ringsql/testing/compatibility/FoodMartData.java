package io.ringsql.testing.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Loads the FoodMart tables from their HSQLDB script. A table's first unique index becomes its
 * primary key. A table with none gets two more columns, which number its rows and group them into
 * partitions. No query selects {@code *} from a table.
 */
final class FoodMartData {
  private static final int ROWS_PER_PARTITION = 200;
  private static final Pattern TABLE =
      Pattern.compile("CREATE MEMORY TABLE \"foodmart\"\\.\"(\\w+)\"\\((.*)\\)");
  private static final Pattern UNIQUE_INDEX =
      Pattern.compile("CREATE UNIQUE INDEX \\S+ ON \"foodmart\"\\.\"(\\w+)\"\\((.*)\\)");
  private static final Pattern ROW = Pattern.compile("INSERT INTO \"(\\w+)\" VALUES\\((.*)\\)");

  private final Map<String, String> columns = new HashMap<>();
  private final Map<String, String> keys = new HashMap<>();

  FoodMartData() throws IOException {
    try (BufferedReader script = script()) {
      for (String line = script.readLine(); !line.startsWith("INSERT"); line = script.readLine()) {
        Matcher match = TABLE.matcher(line);
        if (match.matches()) {
          columns.put(match.group(1), match.group(2));
        } else if (match.usePattern(UNIQUE_INDEX).matches()) {
          keys.putIfAbsent(match.group(1), match.group(2));
        }
      }
    }
  }

  Set<String> tables() {
    return columns.keySet();
  }

  void load(Set<String> tables, Statement statement) throws IOException, SQLException {
    Map<String, List<String>> rows = new HashMap<>();
    tables.forEach(table -> rows.put(table, new ArrayList<>()));
    try (BufferedReader script = script()) {
      script
          .lines()
          .map(ROW::matcher)
          .filter(row -> row.matches() && tables.contains(row.group(1)))
          .forEach(row -> rows.get(row.group(1)).add(row.group(2)));
    }
    for (String table : tables) {
      create(table, statement);
      insert(table, rows.get(table), statement);
    }
  }

  private void create(String table, Statement statement) throws SQLException {
    String key =
        keys.containsKey(table)
            ? "PRIMARY KEY (" + keys.get(table) + ")"
            : "added_partition INT, added_row INT, PRIMARY KEY (added_partition, added_row)";
    statement.execute("CREATE TABLE \"%s\" (%s, %s)".formatted(table, columns.get(table), key));
  }

  private void insert(String table, List<String> rows, Statement statement) throws SQLException {
    for (int first = 0; first < rows.size(); first += ROWS_PER_PARTITION) {
      StringJoiner values = new StringJoiner("), (", "(", ")");
      for (int i = first; i < Math.min(first + ROWS_PER_PARTITION, rows.size()); i++) {
        values.add(keys.containsKey(table) ? rows.get(i) : rows.get(i) + "," + first + "," + i);
      }
      statement.execute("INSERT INTO \"%s\" VALUES %s".formatted(table, values));
    }
  }

  private static BufferedReader script() {
    return new BufferedReader(
        new InputStreamReader(FoodMartData.class.getResourceAsStream("/foodmart.script"), UTF_8));
  }
}
