package io.ringsql.storage.cassandra.write;

import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.cassandra.cql.Expiries;
import io.ringsql.storage.cassandra.cql.Writes;
import io.ringsql.storage.cassandra.request.Requests;
import io.ringsql.storage.cassandra.session.DriverFailures;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.MutationCheck;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends some mutations, a bounded number at a time. Each answer starts the next, on the driver's
 * thread. After a failure no more are sent, and the run ends once those in flight have.
 */
public final class MutationRun {
  private static final int MAX_IN_FLIGHT = 64;

  private final Requests requests;
  private final RequestOptions options;
  private final Instant now;
  private final Queue<Writes> unsent;
  private final CompletableFuture<Void> done = new CompletableFuture<>();

  // Guarded by this.
  private int inFlight;
  private boolean someApplied;
  private @Nullable RingSqlException failure;

  private MutationRun(
      Requests requests, RequestOptions options, Instant now, Queue<Writes> unsent) {
    this.now = now;
    this.requests = requests;
    this.options = options;
    this.unsent = unsent;
  }

  /** Checks and encodes every mutation, which may throw, and only then starts to send them. */
  public static CompletableFuture<Void> start(
      Requests requests,
      Schema schema,
      List<Mutation> mutations,
      RequestOptions options,
      Instant now) {
    Queue<Writes> units = new ArrayDeque<>(encode(schema, mutations, now));
    if (units.isEmpty()) {
      return CompletableFuture.completedFuture(null);
    }
    MutationRun run = new MutationRun(requests, options, now, units);
    for (int i = Math.min(MAX_IN_FLIGHT, units.size()); i > 0; i--) {
      run.sendNext();
    }
    return run.done;
  }

  /** Checks the mutations, and returns the statements of those that change anything. */
  static List<Writes> encode(Schema schema, List<Mutation> mutations, Instant now) {
    List<Writes> all = new ArrayList<>(mutations.size());
    Map<Long, List<TableColumn>> inserted = insertedColumns(mutations);
    for (Mutation mutation : mutations) {
      schema.checkCurrent(mutation.table());
      checkWritable(mutation.table());
      MutationCheck.check(mutation, now);
      Writes writes =
          Writes.of(mutation, inserted.getOrDefault(mutation.table().id(), List.of()), now);
      if (!writes.statements().isEmpty()) {
        all.add(writes);
      }
    }
    return all;
  }

  /**
   * Returns, by table id, the columns that any INSERT writes. Sparse rows then share a prepared
   * statement, where each set of columns would otherwise need its own.
   */
  private static Map<Long, List<TableColumn>> insertedColumns(List<Mutation> mutations) {
    Map<Long, List<TableColumn>> inserted = new HashMap<>();
    for (Mutation mutation : mutations) {
      for (Change change : mutation.changes()) {
        if (change instanceof Change.Put put && put.marksRow()) {
          inserted.merge(mutation.table().id(), put.columns(), MutationRun::union);
        }
      }
    }
    return inserted;
  }

  private static List<TableColumn> union(List<TableColumn> left, List<TableColumn> right) {
    return left.equals(right) || left.containsAll(right)
        ? left
        : Stream.concat(left.stream(), right.stream())
            .distinct()
            .sorted(Comparator.comparingInt(TableColumn::id))
            .toList();
  }

  public static void checkWritable(Table table) {
    if (table.kind() != Table.Kind.TABLE && table.kind() != Table.Kind.SUMMARY) {
      throw SqlState.INVALID_STATEMENT.error(
          "%s is a %s, which is read-only",
          table.qualifiedName(),
          table.kind() == Table.Kind.VIEW ? "materialized view" : "system table");
    }
  }

  private void sendNext() {
    Writes writes = claim();
    if (writes != null) {
      Table table = writes.mutation().table();
      int nowInSeconds = Expiries.nowInSeconds(List.of(writes.mutation()), now);
      var unused =
          requests
              .bind(table, writes.statements(), options)
              .thenApply(bound -> atomic(bound, table.hasCounters()).setNowInSeconds(nowInSeconds))
              .thenCompose(
                  statement -> requests.send(table, statement, writes.idempotent(), options))
              .whenComplete((answer, thrown) -> onAnswer(thrown));
    }
  }

  private void onAnswer(@Nullable Throwable thrown) {
    if (settle(thrown)) {
      finish();
    } else {
      sendNext();
    }
  }

  /** A batch within one partition is atomic without a log, and no batch size limit applies. */
  static Statement<?> atomic(List<BoundStatement> statements, boolean counters) {
    if (statements.size() == 1) {
      return statements.get(0);
    }
    BatchType type = counters ? BatchType.COUNTER : BatchType.UNLOGGED;
    return BatchStatement.newInstance(type).addAll(statements);
  }

  private synchronized @Nullable Writes claim() {
    Writes unit = unsent.poll();
    inFlight += unit == null ? 0 : 1;
    return unit;
  }

  /** Notes how a mutation ended, and says whether it was the last. */
  private synchronized boolean settle(@Nullable Throwable thrown) {
    inFlight--;
    if (thrown == null) {
      someApplied = true;
    } else {
      unsent.clear();
      if (failure == null || failure.state() != SqlState.OUTCOME_UNKNOWN) {
        failure = DriverFailures.ofWrite(thrown);
      }
    }
    return inFlight == 0 && unsent.isEmpty();
  }

  private void finish() {
    RingSqlException outcome = outcome();
    if (outcome == null) {
      done.complete(null);
    } else {
      done.completeExceptionally(outcome);
    }
  }

  private synchronized @Nullable RingSqlException outcome() {
    if (failure != null && someApplied && failure.state() != SqlState.OUTCOME_UNKNOWN) {
      return SqlState.OUTCOME_UNKNOWN.error(
          failure, "%s. The write was applied to some of its partitions", failure.getMessage());
    }
    return failure;
  }
}
