package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;

import io.ringsql.storage.Store;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadBudgetTest extends SessionFixture {
  private long examined;

  @BeforeEach
  void fill() {
    run("CREATE TABLE t (k INT, c INT, v INT, PRIMARY KEY (k, c))");
    run("CREATE TABLE copied (c INT PRIMARY KEY)");
    run("INSERT INTO t VALUES " + list(4000, c -> "(1, " + c + ", 0)", ", "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT c FROM t WHERE k = 1",
        "SELECT c FROM t WHERE k = 1 AND v = 1",
        "SELECT COUNT(*) FROM t WHERE k = 1",
        "SELECT /*+ FULL_SCAN */ v, SUM(c) FROM t GROUP BY v",
        "SELECT c FROM t JOIN (VALUES 1, 2) AS given (n) ON k = n",
        "DELETE FROM t WHERE k = 1"
      })
  void stopsSoonAfterTheBound(String sql) {
    Session bounded = connect("maxReadRows=800");
    try (Session counted = Session.on(counting(bounded.store()), bounded.settings())) {
      session = counted;
      assertFails(SqlState.SCAN_BUDGET_EXCEEDED, "maxReadRows", () -> rows(sql));
    }
    assertThat(examined).isBetween(801L, 900L);
  }

  @Test
  void aLongWriteThatIsStoppedHasWrittenNothing() {
    session = connect("maxReadRows=3999");
    assertFails(
        SqlState.SCAN_BUDGET_EXCEEDED, "maxReadRows", () -> run("UPDATE t SET v = 1 WHERE k = 1"));
    assertFails(
        SqlState.SCAN_BUDGET_EXCEEDED,
        "maxReadRows",
        () -> run("INSERT INTO copied SELECT c FROM t WHERE k = 1"));

    session = connect("fullScan=allow");
    assertThat(rows("SELECT SUM(v), (SELECT COUNT(*) FROM copied) FROM t")).isEqualTo("0|0");
  }

  @Test
  void eachEntryOfABatchHasItsOwnBound() {
    PreparedSql delete = connect("maxReadRows=10").prepare("DELETE FROM t WHERE k = 1 AND c < ?");

    var result = delete.executeBatch(List.of(List.of(10), List.of(20), List.of(31)), request());

    assertThat(result.counts()).containsExactly(10L, 10L);
    assertThat(result.failure()).hasMessageContaining("maxReadRows");
  }

  private Store counting(Store real) {
    Store store = withoutLocks(real);
    doAnswer(call -> counting(real.read(call.getArgument(0), call.getArgument(1))))
        .when(store)
        .read(any(), any());
    return store;
  }

  private Pages counting(Pages real) {
    Pages pages = mock(Pages.class, delegatesTo(real));
    doAnswer(
            call -> {
              Page page = real.next();
              examined += page == null ? 0 : page.rowsExamined();
              return page;
            })
        .when(pages)
        .next();
    return pages;
  }
}
