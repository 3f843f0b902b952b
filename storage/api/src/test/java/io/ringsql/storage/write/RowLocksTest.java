package io.ringsql.storage.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import java.util.List;
import org.junit.jupiter.api.Test;

final class RowLocksTest {
  private static final Table TABLE =
      Table.builder("s", "t")
          .column("k", ScalarType.INT)
          .column("c", ScalarType.INT)
          .partitionKey("k")
          .clustering("c")
          .build();

  private final RowLocks locks = new RowLocks();

  @Test
  void onlyRowsInCommonAreWaitedFor() {
    Slice below5 = new Slice(Bound.FIRST, Bound.before(List.of(5)));
    RowLock range = request(1, below5, LockMode.EXCLUSIVE);
    RowLock inside = request(1, row(4), LockMode.INSERT);

    assertThat(request(1, row(5), LockMode.EXCLUSIVE).granted()).isDone();
    assertThat(request(2, row(4), LockMode.EXCLUSIVE).granted()).isDone();
    assertThat(inside.granted()).isNotDone();
    range.close();
    assertThat(inside.granted()).isDone();
  }

  @Test
  void sharersDoNotOvertakeARequestThatWaits() {
    RowLock first = request(1, row(1), LockMode.INSERT);
    RowLock second = request(1, row(1), LockMode.INSERT);
    RowLock table = locks.request(TABLE, new LockScope.WholeTable(), LockMode.EXCLUSIVE);
    RowLock third = request(1, row(1), LockMode.INSERT);

    assertThat(second.granted()).isDone();
    first.close();
    assertThat(table.granted()).isNotDone();
    second.close();
    assertThat(table.granted()).isDone();
    assertThat(third.granted()).isNotDone();
  }

  @Test
  void aRequestThatIsGivenUpLetsNoOtherPastTheHolder() {
    RowLock holder = request(1, row(1), LockMode.OVERWRITE);
    RowLock givenUp = request(1, row(1), LockMode.EXCLUSIVE);
    RowLock last = request(1, row(1), LockMode.INSERT);

    givenUp.close();
    assertThat(last.granted()).isNotDone();
    holder.close();
    assertThat(last.granted()).isDone();
  }

  @Test
  void rowsWithOtherValuesInOneColumnAreApart() {
    having("c", 1, 2);

    assertThat(having("c", 3).granted()).isDone();
    assertThat(having("c", 4, 2).granted()).isNotDone();
    assertThat(having("k", 5).granted()).isNotDone();
    assertThat(request(1, row(6), LockMode.INSERT).granted()).isNotDone();
  }

  private RowLock having(String column, Object... values) {
    LockScope scope = new LockScope.ColumnValues(TABLE.column(column), List.of(values));
    return locks.request(TABLE, scope, LockMode.EXCLUSIVE);
  }

  private RowLock request(int key, Slice slice, LockMode mode) {
    return locks.request(
        TABLE, LockScope.KeyRanges.of(PartitionKey.of(TABLE, List.of(key)), slice), mode);
  }

  private static Slice row(int c) {
    return Slice.of(List.of(c));
  }
}
