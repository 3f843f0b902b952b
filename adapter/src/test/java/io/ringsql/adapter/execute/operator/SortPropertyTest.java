package io.ringsql.adapter.execute.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Compares a sort that keeps only its first rows with a whole stable sort. */
class SortPropertyTest {
  @Test
  void theFirstRowsAreThoseOfAWholeSort() {
    Random random = new Random(1_970);
    List<Object[]> rows = new ArrayList<>();
    Database database = new Database();
    database.table("t", "id INT, k INT", rows);
    Database.Plan plan =
        Database.compile(
            database.analyze("SELECT * FROM t ORDER BY k DESC LIMIT ? OFFSET ?", 0, 0));
    for (int round = 0; round < 200; round++) {
      rows.clear();
      for (int id = random.nextInt(80); id > 0; id--) {
        rows.add(new Object[] {id, random.nextInt(10)});
      }
      int limit = random.nextInt(30);
      int offset = random.nextInt(5);
      List<String> expected =
          rows.stream()
              .sorted(Comparator.comparing(row -> -(int) row[1]))
              .skip(offset)
              .limit(limit)
              .map(Database::format)
              .toList();
      assertThat(database.run(plan, limit, offset)).isEqualTo(expected);
    }
  }
}
