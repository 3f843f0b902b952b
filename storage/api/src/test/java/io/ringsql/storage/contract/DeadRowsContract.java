package io.ringsql.storage.contract;

import static io.ringsql.storage.contract.Sandbox.between;
import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.contract.Sandbox.key;
import static io.ringsql.storage.contract.Sandbox.partition;
import static io.ringsql.storage.contract.Sandbox.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What RingSQL's own stores promise of a queue: its head is found without stepping over the dead
 * rows before it. A page ends after some work, so the number of pages counts that work.
 */
public interface DeadRowsContract {
  int DEAD_ROWS = 3000;
  int PAGE_WORK = 200;

  /** The ways in which a row dies. */
  enum Death {
    ROW_DELETE,
    ONE_RANGE,
    MANY_RANGES,
    EXPIRY
  }

  Sandbox sandbox();

  @ParameterizedTest
  @EnumSource(Death.class)
  default void headIsFoundInOnePageFromEitherEndAndLateRowsShow(Death death) {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    // Even numbers die on both sides of the one live row, 0.
    writeEverywhere(kill(table, death, 2, 2 * DEAD_ROWS));
    writeEverywhere(kill(table, death, -2 * DEAD_ROWS, -2));
    writeEverywhere(List.of(insert(table, 1, "q", 0)));

    for (int side : List.of(-1, 1)) {
      ReadRequest head = head(table).withReversed(side > 0);
      assertThat(box.pages(head)).hasSizeGreaterThan(4);
      assertFoundAtOnce(head, 0);

      // This is as old as the rows around it, so only a range tombstone hides it.
      int late = side * (DEAD_ROWS + 1);
      writeEverywhere(List.of(insert(table, 1, "q", late)));
      assertFoundAtOnce(head, death == Death.ONE_RANGE ? 0 : late);
      writeEverywhere(List.of(insert(table, 3, "q", late + side)));
      assertFoundAtOnce(head, late + side);
      writeEverywhere(
          List.of(
              delete(
                  table,
                  4,
                  "q",
                  between(Math.min(late, late + side), Math.max(late, late + side)))));
      assertFoundAtOnce(head, 0);
    }
  }

  @Test
  default void staticCellsShowOnceAllRowsArePassedOver() {
    Sandbox box = sandbox();
    Table table =
        box.create(
            box.define("t")
                .column("k", ScalarType.TEXT)
                .column("c", ScalarType.INT)
                .column("s", ScalarType.INT)
                .makeStatic("s")
                .partitionKey("k")
                .clustering("c"));
    writeEverywhere(kill(table, Death.ROW_DELETE, 2, 2 * DEAD_ROWS));
    Change shared = new Change.Put(List.of(), List.of(table.column("s")), row(9), false, 1, 0);
    writeEverywhere(List.of(new Mutation(table, key(table, "q"), List.of(shared))));

    for (boolean reversed : List.of(true, false, true, false)) {
      assertThat(box.read(head(table).withReversed(reversed))).containsExactly(row("q", null, 9));
      assertThat(box.readAll(table)).containsExactly(row("q", null, 9));
    }
    assertThat(box.pages(head(table))).hasSizeLessThan(4);
  }

  static ReadRequest head(Table table) {
    return partition(table, "q").withLimits(ReadRequest.UNLIMITED, 1).withPage(1, PAGE_WORK);
  }

  /** Returns the writes that make every other row between two numbers, and kill it. */
  static List<Mutation> kill(Table table, Death death, int first, int last) {
    List<Change> changes = new ArrayList<>();
    for (int c = first; c <= last; c += 2) {
      long expiresAt = death == Death.EXPIRY ? 1000 : 0;
      changes.add(new Change.Put(List.of(c), List.of(), List.of(), true, 1, 0, expiresAt));
      if (death == Death.ROW_DELETE) {
        changes.add(new Change.Delete(Slice.of(List.of(c)), 2));
      } else if (death == Death.MANY_RANGES) {
        changes.add(
            new Change.Delete(
                new Slice(Bound.after(List.of(c - 1)), Bound.before(List.of(c + 1))), 2));
      }
    }
    if (death == Death.ONE_RANGE) {
      changes.add(new Change.Delete(between(first, last), 2));
    }
    return List.of(new Mutation(table, key(table, "q"), changes));
  }

  /** The first reads after a change may have to go over a few hundred rows again. */
  private void assertFoundAtOnce(ReadRequest head, int expected) {
    for (int read = 0; read < 3; read++) {
      assertThat(sandbox().read(head, "c")).containsExactly(expected);
    }
    assertThat(sandbox().pages(head)).hasSize(1);
  }

  private void writeEverywhere(List<Mutation> mutations) {
    sandbox()
        .store()
        .write(mutations, new RequestOptions(StoreConsistency.ALL, Sandbox.TIMEOUT))
        .join();
  }
}
