package io.ringsql.adapter.execute.query;

import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.analyze.warning.WarningLog;
import io.ringsql.adapter.execute.sequence.StatementSequences;
import io.ringsql.adapter.plan.guard.ReadBudget;
import io.ringsql.adapter.session.history.Trace;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.runtime.MemoryPool;
import io.ringsql.adapter.type.runtime.SettingValues;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.read.ReadRequest;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one execution of a statement is given.
 *
 * @param arguments a value for each argument of the statement's shape
 * @param maxRows the most rows that the caller takes; {@link ReadRequest#UNLIMITED} for all
 * @param memory the pool from which the statement's queries reserve memory
 */
public record Invocation(
    Store store,
    Settings settings,
    StoreConsistency consistency,
    @Nullable String keyspace,
    List<@Nullable Object> arguments,
    boolean fullScanHint,
    long maxRows,
    int pageRows,
    MemoryPool memory,
    Cancellation cancellation,
    Trace trace,
    ReadBudget budget,
    StatementSequences sequences,
    SettingValues settingValues) {

  public ZoneId zone() {
    return settings.timeZone();
  }

  public WarningLog warningLog() {
    return trace.warnings();
  }

  public RequestOptions options() {
    return new RequestOptions(consistency, settings.timeout(), warningLog()::addFromStore);
  }

  /** Returns the warnings so far, in a list that grows while a result is read. */
  public List<Warning> warnings() {
    return warningLog().all();
  }

  /** Returns a copy without {@code maxRows}, since a write needs every row of its query. */
  public Invocation forAllRows() {
    return with(consistency, arguments);
  }

  /** Reads at quorum or above, since one replica may have missed the latest conditional write. */
  public Invocation atLeastQuorum() {
    return with(consistency.atLeastQuorum(), arguments);
  }

  /** Returns this with the hint FULL_SCAN, for DDL that must read a whole table. */
  public Invocation allowingScans() {
    return with(settings, consistency, arguments, true);
  }

  /** Returns this for a query that runs with other settings, and has a budget of its own. */
  public Invocation under(Settings others, boolean hinted) {
    return new Invocation(
        store,
        others,
        consistency,
        keyspace,
        arguments,
        hinted,
        maxRows,
        pageRows,
        memory,
        cancellation,
        trace,
        new ReadBudget(others),
        sequences,
        settingValues);
  }

  /** Returns this with more arguments after the statement's own. */
  public Invocation followedBy(@Nullable Object[] values) {
    List<@Nullable Object> all = new ArrayList<>(arguments);
    all.addAll(Arrays.asList(values));
    return with(consistency, all);
  }

  /** Returns this for a part of the statement that has arguments of its own. */
  public Invocation withArguments(List<@Nullable Object> values) {
    return with(consistency, values);
  }

  /** Returns this under other settings, for all rows and without a hint. */
  public Invocation with(Settings other) {
    return with(other, consistency, arguments, false);
  }

  /** Returns this for a transaction's view of the store. */
  public Invocation on(Store view, StoreConsistency level) {
    return new Invocation(
        view,
        settings,
        level,
        keyspace,
        arguments,
        fullScanHint,
        maxRows,
        pageRows,
        memory,
        cancellation,
        trace,
        budget,
        sequences,
        settingValues);
  }

  private Invocation with(StoreConsistency level, List<@Nullable Object> values) {
    return with(settings, level, values, fullScanHint);
  }

  private Invocation with(
      Settings chosen, StoreConsistency level, List<@Nullable Object> values, boolean hinted) {
    return new Invocation(
        store,
        chosen,
        level,
        keyspace,
        values,
        hinted,
        ReadRequest.UNLIMITED,
        pageRows,
        memory,
        cancellation,
        trace,
        budget,
        sequences,
        settingValues);
  }
}
