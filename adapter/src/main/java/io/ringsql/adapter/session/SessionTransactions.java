package io.ringsql.adapter.session;

import io.ringsql.adapter.execute.write.PendingWrites;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.error.SqlState;

/** What a front end can ask of a session's transactions, without a statement. */
public final class SessionTransactions {
  private final TransactionControl control;
  private final SessionSettings settings;
  private final PendingWrites pending;
  private volatile boolean autoCommitted;

  SessionTransactions(TransactionControl control, SessionSettings settings, PendingWrites pending) {
    this.control = control;
    this.settings = settings;
    this.pending = pending;
  }

  public boolean autoCommit() {
    return control.autoCommit();
  }

  /** A change of the mode commits first. If that fails, the mode stays. */
  public void setAutoCommit(boolean autoCommit) {
    if (autoCommit != autoCommit()) {
      pending.drain();
      autoCommitted = false;
      control.setAutoCommit(autoCommit, commitOptions());
    }
  }

  /**
   * Says whether a transaction has begun: by BEGIN, or with auto-commit off by a write, FOR UPDATE,
   * SET TRANSACTION or a savepoint.
   */
  public boolean inTransaction() {
    return control.hasBegun();
  }

  /** Says whether there are writes that only a commit would apply. */
  public boolean holdsWrites() {
    return control.hasWrites();
  }

  /** Says whether the latest write since a commit or a rollback ran outside a transaction. */
  public boolean hasAutoCommitted() {
    return autoCommitted;
  }

  /**
   * Notes that a write may have run in another auto-commit mode than its client had set. Until the
   * transaction ends, neither a rollback nor a conflict claims to have undone exactly its writes.
   */
  public void doubtMode() {
    control.doubtMode();
  }

  public boolean isModeInDoubt() {
    return control.isModeInDoubt();
  }

  /** Starts a transaction as BEGIN does, unless one has begun. */
  public void begin() {
    pending.drain();
    control.beginUnlessOpen();
  }

  /** Applies the held writes, if any. The transaction ends even if this fails. */
  public void commit() {
    autoCommitted = false;
    pending.drain();
    control.commit(commitOptions());
  }

  public void rollback() {
    autoCommitted = false;
    control.rollback();
  }

  /** A name can be given again, and then hides the earlier savepoint. */
  public void setSavepoint(String name) {
    control.setSavepoint(name);
  }

  /** Discards what was held after a savepoint, which stays. */
  public void rollbackTo(String savepoint) {
    control.rollbackTo(savepoint);
  }

  /** Forgets a savepoint and all later ones, and keeps their writes. */
  public void releaseSavepoint(String name) {
    control.release(name);
  }

  public int savepointCount() {
    return control.savepointCount();
  }

  private RequestOptions commitOptions() {
    Settings current = settings.current();
    return new RequestOptions(current.consistency().forStore(), current.timeout());
  }

  void beginWrite() {
    if (settings.current().readOnly()) {
      throw SqlState.READ_ONLY.error("The connection is read-only");
    } else if (control.isReadOnly()) {
      throw SqlState.READ_ONLY.error("The transaction is read-only");
    }
    autoCommitted = !control.holdsNextWrite();
  }
}
