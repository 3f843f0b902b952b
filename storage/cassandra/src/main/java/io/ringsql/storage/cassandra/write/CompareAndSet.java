package io.ringsql.storage.cassandra.write;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.ringsql.storage.Consistency;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.cassandra.cql.Condition;
import io.ringsql.storage.cassandra.cql.Cql;
import io.ringsql.storage.cassandra.cql.Transactions;
import io.ringsql.storage.cassandra.cql.WireValues;
import io.ringsql.storage.cassandra.cql.Writes;
import io.ringsql.storage.cassandra.request.Await;
import io.ringsql.storage.cassandra.request.Requests;
import io.ringsql.storage.cassandra.session.Failures;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.ConditionalWrite;
import io.ringsql.storage.write.MutationCheck;
import io.ringsql.storage.write.WriteClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One conditional write, made as a lightweight transaction on the caller's thread. */
public final class CompareAndSet {
  private final Requests requests;
  private final WriteClock clock;
  private final ConditionalWrite write;
  private final RequestOptions options;
  private final Table table;
  private final Transactions statements;

  private CompareAndSet(
      Requests requests, WriteClock clock, ConditionalWrite write, RequestOptions options) {
    this.requests = requests;
    this.clock = clock;
    this.write = write;
    this.options = options;
    this.table = write.mutation().table();
    this.statements = new Transactions(write);
  }

  /** Says whether the write was applied. */
  public static boolean run(
      Requests requests, WriteClock clock, ConditionalWrite write, RequestOptions options) {
    Table table = write.mutation().table();
    MutationRun.checkWritable(table);
    MutationCheck.check(write.mutation(), clock.now());
    if (Writes.hasCounters(table)) {
      throw SqlState.UNSUPPORTED.error(
          "%s holds counters, which take no conditional write", table.qualifiedName());
    }
    Consistency commit =
        options.consistency() == Consistency.ALL ? Consistency.ALL : Consistency.LOCAL_QUORUM;
    RequestOptions durable = new RequestOptions(commit, options.timeout(), options.warnings());
    return new CompareAndSet(requests, clock, write, durable).apply();
  }

  private boolean apply() {
    Map<Column, @Nullable Object> expected = write.expected();
    if (expected == null) {
      return propose(statements.ifAbsent());
    }
    // In the table's order, so that one prepared statement serves every such write.
    List<Condition> conditions =
        table.columns().stream()
            .filter(expected::containsKey)
            .<Condition>map(column -> new Condition.Is(column, expected.get(column)))
            .toList();
    boolean impliesRow =
        expected.isEmpty()
            ? statements.canAskExistence()
            : statements.witnesses().stream().anyMatch(column -> expected.get(column) != null);
    return impliesRow
        ? propose(statements.ifMatching(conditions))
        : applyWithWitness(expected, conditions);
  }

  /**
   * A missing row passes {@code IF column = null}, and CQL cannot add {@code IF EXISTS} to that. So
   * the row is read first, and one of its live cells is required to be there still.
   */
  private boolean applyWithWitness(
      Map<Column, @Nullable Object> expected, List<Condition> conditions) {
    long deadline = System.nanoTime() + options.timeout().toNanos();
    do {
      Row row = readSerially();
      if (row == null
          || !expected.keySet().stream().allMatch(c -> reads(row, c, expected.get(c)))) {
        return false;
      }
      List<Condition> all = new ArrayList<>(conditions);
      statements.witnesses().stream()
          .filter(column -> value(row, column) != null)
          .limit(1)
          .forEach(column -> all.add(new Condition.Present(column)));
      if (all.isEmpty()) {
        statements.written().forEach(c -> all.add(new Condition.Is(c, value(row, c))));
      }
      if (propose(statements.ifMatching(all))) {
        return true;
      }
    } while (System.nanoTime() - deadline < 0);
    throw SqlState.TIMEOUT.error(
        "A row of %s kept changing, so the conditional write was not made", table.qualifiedName());
  }

  private boolean reads(Row row, Column column, @Nullable Object expected) {
    Object found = value(row, column);
    if (expected == null) {
      return found == null;
    }
    return found != null && column.type().compare(found, expected) == 0;
  }

  private @Nullable Object value(Row row, Column column) {
    return WireValues.decode(column.type(), row.getBytesUnsafe(table.columns().indexOf(column)));
  }

  private @Nullable Row readSerially() {
    BoundStatement read = bind(List.of(statements.select())).get(0);
    return Await.result(requests.readSerially(table, read, options), options.timeout()).one();
  }

  /**
   * The statement is tied to the node whose clock was read. That also leaves the Java driver no
   * other node to try it on, which it would do even after some failures to commit.
   */
  private boolean propose(List<Cql> transaction) {
    List<BoundStatement> bound = bind(transaction);
    long after = Math.max(write.after(), latestWriteTime());
    NodeClock coordinator = NodeClock.read(requests, clock, bound.get(0), options.timeout());
    coordinator.awaitPast(after);
    Statement<?> statement =
        MutationRun.atomic(bound, false)
            .setSerialConsistencyLevel(ConsistencyLevel.LOCAL_SERIAL)
            .setNode(coordinator.node());
    Future<AsyncResultSet> answer = requests.send(table, statement, false, options);
    try {
      // The driver ends the request at its timeout.
      return answer.get().wasApplied();
    } catch (ExecutionException e) {
      throw Failures.ofTransaction(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.OUTCOME_UNKNOWN.error(
          e, "Interrupted while waiting for Cassandra. The write may or may not have been applied");
    } finally {
      clock.observe(write, coordinator.latestStamp());
    }
  }

  /**
   * A ballot takes no account of the cells that are there, and a later one would hide the write.
   */
  private long latestWriteTime() {
    Map<Column, @Nullable Object> expected = write.expected();
    Optional<Cql> select =
        statements.selectWriteTimes(expected == null ? Set.of() : expected.keySet());
    if (select.isEmpty()) {
      return 0;
    }
    BoundStatement read = bind(List.of(select.get())).get(0);
    Row row = Await.result(requests.send(table, read, true, options), options.timeout()).one();
    return row == null ? 0 : IntStream.range(0, row.size()).mapToLong(row::getLong).max().orElse(0);
  }

  private List<BoundStatement> bind(List<Cql> cql) {
    return Await.result(requests.bind(table, cql, options), options.timeout());
  }
}
