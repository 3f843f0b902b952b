package io.ringsql.adapter.execute.operator;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.calcite.rel.core.Collect;
import org.apache.calcite.sql.SqlKind;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CollectRowsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          ARRAY_QUERY_CONSTRUCTOR; SELECT n FROM t; [0,1]
          ARRAY_QUERY_CONSTRUCTOR; SELECT n FROM t WHERE n < 0; []
          ARRAY_QUERY_CONSTRUCTOR; SELECT n, n + 1 m FROM t WHERE n = 1; [{"n":1,"m":2}]
          MULTISET_VALUE_CONSTRUCTOR; SELECT n FROM t; [{"n":0},{"n":1}]
          MAP_QUERY_CONSTRUCTOR; SELECT n, n + 1 FROM t; {"0":1,"1":2}
          """)
  void gathersOneValue(SqlKind constructor, String query, String expected) {
    Database database = new Database();
    database.numbers("t", 2);
    Collect collect = Collect.create(database.analyze(query), constructor, "collected");
    assertThat(database.run(Database.compile(collect))).containsExactly(expected);
  }
}
