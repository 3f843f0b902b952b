package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;

import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.storage.Store;
import io.ringsql.storage.read.ReadRequest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Plain equalities on the key are planned by a short cut, which must agree with the long way. */
class KeyEqualitiesTest extends SessionFixture {
  private final List<ReadRequest> requests = new ArrayList<>();

  @Test
  void aRedundantConditionChangesNoRequest() {
    run(
        "CREATE TABLE t (a INT, b TEXT, c BIGINT, d DOUBLE, v INT, PRIMARY KEY ((a, b), c, d))"
            + " WITH CLUSTERING ORDER BY (c DESC, d ASC)");
    run("CREATE TABLE u (b TEXT PRIMARY KEY, v INT)");
    run("INSERT INTO t VALUES (1, 'x', 2, 0, 7), (1, 'x', 2, 1, 8), (1, 'x', 3, 0, 9)");
    try (Session watched = Session.on(watching(), Settings.DEFAULTS)) {
      session = watched;
      assertAgree("t WHERE a = 1 AND b = 'x'", "9 / 7 / 8");
      assertAgree("t WHERE c = 2 AND b = 'x' AND a = 1.0", "7 / 8");
      assertAgree("t WHERE a = 1 AND b = 'x' AND c = 2 AND d = -0e0", "7");
      assertAgree("t WHERE a = 1 AND b = 'x' AND d = 0", "9 / 7");
      assertAgree("t WHERE a = 1 AND b = 'x' AND v = 8", "8");
      assertAgree("t WHERE a = 1 AND b = 'x' AND c = 2 AND c = 3", "");
      assertAgree("t WHERE a = 1 AND b = 'x' AND c = 2 AND d > 0", "8");
      assertAgree("t WHERE a = 1 AND b = 'x' AND (c = 2 AND v + 1 = 8 OR 1 = 0)", "7");
      assertAgree("t WHERE a = 1.5 AND b = 'x'", "");
      assertAgree("u WHERE b = ''", "");
    }
  }

  private void assertAgree(String from, String expected) {
    for (String limit : List.of("", " LIMIT 5")) {
      assertThat(requestsOf("SELECT v FROM " + from + limit, expected))
          .isEqualTo(requestsOf("SELECT v FROM " + from + " AND b <> 'y'" + limit, expected));
    }
  }

  private List<ReadRequest> requestsOf(String query, String expected) {
    requests.clear();
    assertThat(rows(query)).as(query).isEqualTo(expected);
    return List.copyOf(requests);
  }

  private Store watching() {
    Store real = session.store();
    Store watching = withoutLocks(real);
    doAnswer(
            call -> {
              requests.add(call.getArgument(0));
              return real.read(call.getArgument(0), call.getArgument(1));
            })
        .when(watching)
        .read(any(), any());
    return watching;
  }
}
