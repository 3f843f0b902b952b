package io.ringsql.adapter.session;

import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.analyze.warning.WarningLog;
import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.query.LockingQuery;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.execute.transaction.Transaction;
import io.ringsql.adapter.parse.statement.TransactionSyntax;
import io.ringsql.adapter.session.command.DefinitionCommand;
import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A session's transactions, one after another, with their savepoints. Any thread may use it.
 *
 * <p>With auto-commit on, a transaction lasts from BEGIN to COMMIT or ROLLBACK. With it off, one
 * also begins with the first statement that writes or locks rows, or with a savepoint.
 */
final class TransactionControl {
  private static final String MODE_IN_DOUBT =
      "But this driver sends setAutoCommit late, so a prepared statement or batch may have run in the old mode."
          + " Check which of its writes are applied";

  /** It is {@code committed} once DDL has made lasting what a rollback to it would undo. */
  private record Savepoint(
      String name,
      Transaction.Version version,
      boolean readOnly,
      SessionSettings.Choice settings,
      boolean committed) {
    Savepoint at(Transaction.Version later, boolean isCommitted) {
      return new Savepoint(name, later, readOnly, settings, committed || isCommitted);
    }
  }

  private final Supplier<Transaction> starter;
  private final SessionSettings settings;

  // Written under this object's monitor, which a write holds while it runs. Queries never wait.
  private volatile boolean autoCommit = true;
  private volatile @Nullable Transaction current;
  private volatile boolean readOnly;
  private volatile boolean hasRun;
  private volatile boolean modeInDoubt;
  private boolean closed;
  private final List<Savepoint> savepoints = new ArrayList<>();

  TransactionControl(Supplier<Transaction> starter, SessionSettings settings) {
    this.settings = settings;
    this.starter = starter;
  }

  boolean autoCommit() {
    return autoCommit;
  }

  synchronized void setAutoCommit(boolean wanted, RequestOptions options) {
    if (wanted != autoCommit) {
      commit(options);
      autoCommit = wanted;
    }
  }

  synchronized void beginUnlessOpen() {
    begin();
  }

  boolean hasBegun() {
    return current != null;
  }

  /** Says whether a write would now be held. */
  boolean holdsNextWrite() {
    return !autoCommit || current != null;
  }

  boolean hasWrites() {
    Transaction open = current;
    return open != null && open.hasWrites();
  }

  boolean isReadOnly() {
    return readOnly;
  }

  boolean isModeInDoubt() {
    return modeInDoubt;
  }

  synchronized void doubtMode() {
    modeInDoubt = true;
  }

  /** Runs a statement while {@link #holdsNextWrite}. */
  Result execute(Command command, Invocation invocation) {
    if (command instanceof DefinitionCommand) {
      return define(command, invocation);
    } else if (command.writes() || command instanceof LockingQuery) {
      return write(store -> command.execute(invocation.on(store, invocation.consistency())));
    }
    Transaction open = current;
    if (open == null) {
      return command.execute(invocation);
    }
    hasRun |= command.mayScan();
    Transaction.Version version = open.version();
    try {
      Result result =
          command.execute(invocation.on(version.forReading(), invocation.consistency()));
      if (result instanceof Result.Rows rows) {
        return rows.withCursor(rows.cursor().onEnd(version::close));
      }
      version.close();
      return result;
    } catch (RuntimeException | Error e) {
      version.close();
      throw e;
    }
  }

  /** Runs a statement that writes or locks rows, while {@link #holdsNextWrite}. */
  synchronized <T> T write(Function<Store, T> statement) {
    if (!holdsNextWrite()) {
      throw SqlState.INVALID_TRANSACTION_STATE.error(
          "The statement did nothing, since another thread has ended its transaction");
    }
    Transaction open = begin();
    hasRun = true;
    return open.run(statement);
  }

  /** Carries out a statement as PostgreSQL does, which only warns of most that are out of place. */
  synchronized void apply(
      TransactionSyntax statement, RequestOptions options, WarningLog warnings) {
    if (statement instanceof TransactionSyntax.Begin begin) {
      if (current != null) {
        warnings.add(
            new Warning(SqlState.ACTIVE_TRANSACTION, "There is already a transaction in progress"));
      }
      begin();
      setReadOnly(begin.readOnly());
    } else if (statement instanceof TransactionSyntax.Savepoint savepoint) {
      setSavepoint(savepoint.name());
    } else if (statement instanceof TransactionSyntax.RollbackTo rollback) {
      rollbackTo(rollback.name());
    } else if (statement instanceof TransactionSyntax.Release release) {
      release(release.name());
    } else if (statement instanceof TransactionSyntax.End end && end.chains()) {
      open("AND CHAIN");
      boolean wasReadOnly = readOnly;
      end(end.commits(), options);
      begin();
      noteReadOnly(wasReadOnly);
    } else if (!holdsNextWrite()) {
      warnings.add(new Warning(SqlState.NO_TRANSACTION, "There is no transaction in progress"));
    } else if (statement instanceof TransactionSyntax.End end) {
      end(end.commits(), options);
    } else {
      begin();
      setReadOnly(((TransactionSyntax.SetTransaction) statement).readOnly());
    }
  }

  private void setReadOnly(@Nullable Boolean wanted) {
    if (wanted == null) {
      return;
    } else if (readOnly && !wanted && (hasRun || !savepoints.isEmpty())) {
      throw SqlState.ACTIVE_TRANSACTION.error(
          "READ WRITE must be set before the transaction's first query or savepoint");
    }
    noteReadOnly(wanted);
  }

  /** Does what SET TRANSACTION does, which is nothing outside a transaction. */
  synchronized void setMode(boolean wantsReadOnly) {
    if (holdsNextWrite()) {
      begin();
      setReadOnly(wantsReadOnly);
    }
  }

  private void noteReadOnly(boolean now) {
    readOnly = now;
    settings.showReadOnlyTransaction(now);
  }

  private void end(boolean commits, RequestOptions options) {
    if (commits) {
      commit(options);
    } else {
      rollback();
    }
  }

  /** Ends the transaction, also if the commit fails. */
  synchronized void commit(RequestOptions options) {
    boolean committed = false;
    try {
      commitWrites(options);
      committed = true;
    } finally {
      settings.endTransaction(committed);
    }
  }

  private void commitWrites(RequestOptions options) {
    Transaction open = current;
    try {
      if (open != null) {
        open.commit(options);
      }
    } catch (RingSqlException e) {
      throw modeInDoubt && e.state() == SqlState.CONFLICT
          ? SqlState.OUTCOME_UNKNOWN.error(
              e, "The commit met a conflict, and the held writes are discarded. %s", MODE_IN_DOUBT)
          : e;
    } finally {
      discard();
    }
  }

  /**
   * Runs DDL, which commits first. Some of PostgreSQL's clients put a savepoint around every
   * statement, so theirs can still be released, and rolled back to if nothing was applied since.
   */
  private Result define(Command command, Invocation invocation) {
    boolean isPostgres = invocation.settings().protocol() == Protocol.POSTGRES;
    List<Savepoint> kept = isPostgres ? savepointsAfterCommit() : List.of();
    boolean hadWrites = hasWrites();
    commitAndChain(invocation.options());
    if (isPostgres && hadWrites) {
      invocation
          .warningLog()
          .add(
              new Warning(
                  SqlState.STORE_WARNING,
                  "This statement has committed the transaction's earlier writes, so a rollback will not undo them"));
    }
    boolean mayBeApplied = true;
    try {
      return command.execute(invocation);
    } catch (RingSqlException e) {
      // Any other failure can come after a change, or leave it in doubt.
      mayBeApplied = !e.state().code().matches("(0A|2B|3F|42).*");
      // A client of PostgreSQL takes any error to mean that its transaction applied nothing.
      throw isPostgres && hadWrites
          ? e.withProgress(e.state(), "The transaction's earlier writes were committed first")
          : e;
    } finally {
      setAgain(kept, mayBeApplied);
    }
  }

  private synchronized List<Savepoint> savepointsAfterCommit() {
    return savepoints.stream()
        .map(each -> each.at(each.version(), !each.version().isLatest()))
        .toList();
  }

  private synchronized void setAgain(List<Savepoint> kept, boolean committed) {
    Transaction open = current;
    if (open != null) {
      kept.forEach(each -> savepoints.add(each.at(open.version(), committed)));
    }
  }

  /** After BEGIN, the writes that follow DDL are held again, so that ROLLBACK discards them. */
  private synchronized void commitAndChain(RequestOptions options) {
    boolean afterBegin = autoCommit && current != null;
    try {
      commitWrites(options);
    } finally {
      if (afterBegin) {
        begin();
      }
    }
  }

  synchronized void rollback() {
    boolean inDoubt = modeInDoubt;
    discard();
    settings.endTransaction(false);
    if (inDoubt) {
      throw SqlState.INVALID_TRANSACTION_STATE.error(
          "The held writes are discarded. %s", MODE_IN_DOUBT);
    }
  }

  private void discard() {
    dropSavepointsFrom(0);
    Transaction open = current;
    if (open != null) {
      open.close();
    }
    current = null;
    noteReadOnly(false);
    hasRun = false;
    modeInDoubt = false;
  }

  /** Discards the transaction for good, and says whether it held writes. */
  synchronized boolean close() {
    boolean hadWrites = hasWrites();
    closed = true;
    discard();
    return hadWrites;
  }

  synchronized void setSavepoint(String name) {
    savepoints.add(
        new Savepoint(name, open("SAVEPOINT").version(), readOnly, settings.choice(), false));
  }

  /** The savepoint stays, and later ones go. */
  synchronized void rollbackTo(String name) {
    Transaction open = open("ROLLBACK TO SAVEPOINT");
    int place = placeOf(name);
    if (savepoints.get(place).committed()) {
      throw SqlState.NO_SUCH_SAVEPOINT.error(
          "Cannot roll back to savepoint '%s', since DDL has committed what came after it", name);
    }
    dropSavepointsFrom(place + 1);
    open.rollBackTo(savepoints.get(place).version());
    noteReadOnly(savepoints.get(place).readOnly());
    settings.rollBackTo(savepoints.get(place).settings());
  }

  synchronized void release(String name) {
    open("RELEASE SAVEPOINT");
    dropSavepointsFrom(placeOf(name));
  }

  synchronized int savepointCount() {
    return savepoints.size();
  }

  /** Of savepoints with one name, the latest hides the others. */
  private int placeOf(String name) {
    for (int i = savepoints.size() - 1; i >= 0; i--) {
      if (savepoints.get(i).name().equals(name)) {
        return i;
      }
    }
    throw SqlState.NO_SUCH_SAVEPOINT.error("Savepoint '%s' does not exist", name);
  }

  private void dropSavepointsFrom(int place) {
    List<Savepoint> dropped = savepoints.subList(place, savepoints.size());
    dropped.forEach(savepoint -> savepoint.version().close());
    dropped.clear();
  }

  private Transaction open(String statement) {
    if (!holdsNextWrite()) {
      throw SqlState.NO_TRANSACTION.error(
          "%s needs a transaction. Run BEGIN first, or turn auto-commit off", statement);
    }
    return begin();
  }

  private Transaction begin() {
    if (closed) {
      throw SqlState.CONNECTION_CLOSED.error("The connection is closed");
    }
    Transaction open = current;
    if (open == null) {
      open = starter.get();
      current = open;
    }
    return open;
  }
}
