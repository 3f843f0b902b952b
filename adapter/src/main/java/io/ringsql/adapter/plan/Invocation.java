package io.ringsql.adapter.plan;

import io.ringsql.adapter.result.Warning;
import io.ringsql.adapter.result.WarningLog;
import io.ringsql.adapter.runtime.Cancellation;
import io.ringsql.adapter.settings.Settings;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.read.ReadRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one execution of a statement is given.
 *
 * @param arguments a value for each argument of the statement's shape
 * @param maxRows the most rows that the caller takes; {@link ReadRequest#UNLIMITED} for all
 */
public record Invocation(
    Store store,
    Settings settings,
    @Nullable String keyspace,
    List<@Nullable Object> arguments,
    boolean fullScanHint,
    long maxRows,
    int pageRows,
    Cancellation cancellation,
    WarningLog warningLog) {

  public RequestOptions options() {
    return new RequestOptions(settings.consistency(), settings.timeout(), warningLog::addFromStore);
  }

  /** Returns the warnings so far, in a list that grows while a result is read. */
  public List<Warning> warnings() {
    return warningLog.all();
  }

  /** A write takes every row of its query, whatever the caller's limit on results. */
  public Invocation forAllRows() {
    return new Invocation(
        store,
        settings,
        keyspace,
        arguments,
        fullScanHint,
        ReadRequest.UNLIMITED,
        pageRows,
        cancellation,
        warningLog);
  }
}
