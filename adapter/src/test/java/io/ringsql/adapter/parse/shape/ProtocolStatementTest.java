package io.ringsql.adapter.parse.shape;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtocolStatementTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      PREPARE P (int, numeric(4, 2)) AS SELECT $1 | Prepare[name=p, types=[int, numeric(4, 2)], sql=SELECT $1]
      EXECUTE "P"(f(1, 2), ',');                  | Execute[name=P, arguments=[f(1, 2), ',']]
      DEALLOCATE PREPARE ALL                      | Deallocate[name=null]
      DEALLOCATE prepare                          | Deallocate[name=prepare]
      /* pool */ DISCARD ALL                      | Discard[all=true]
      DECLARE c BINARY NO SCROLL CURSOR WITH HOLD FOR TABLE t | Declare[name=c, binary=true, hold=true, query=TABLE t]
      FETCH FORWARD 20 IN c                       | Fetch[cursor=c, count=20, moves=false]
      MOVE next                                   | Fetch[cursor=next, count=1, moves=true]
      CLOSE ALL                                   | Close[name=null]
      UNLISTEN *                                  | Unlisten[]
      SELECT 1                                    | null
      """)
  void readsStatements(String sql, String read) {
    assertThat(String.valueOf(ProtocolStatement.parse(sql))).isEqualTo(read);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      FETCH -1 FROM c                   | only moves forward
      DECLARE c SCROLL CURSOR FOR TABLE t | only moves forward
      EXECUTE p(1                       | Expected )
      PREPARE p AS                      | Expected a statement
      CLOSE c d                         | Expected the end
      """)
  void refusesOthers(String sql, String message) {
    assertThatThrownBy(() -> ProtocolStatement.parse(sql)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      (select 1)                                  | SELECT 3
      WITH delete(a) AS (SELECT 1) INSERT INTO t TABLE delete | INSERT 0 3
      CREATE OR REPLACE VIEW v AS SELECT 1        | CREATE VIEW
      DROP MATERIALIZED VIEW v                    | DROP MATERIALIZED VIEW
      end                                         | COMMIT
      """)
  void tagsCommands(String sql, String tag) {
    assertThat(CommandTag.of(sql).text(3)).isEqualTo(tag);
  }
}
