package io.ringsql.server.postgres;

import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.parse.statement.TransactionSyntax;
import io.ringsql.adapter.session.Session;
import io.ringsql.driver.link.Limits;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.List;

/**
 * What PostgreSQL adds to a session's transactions. Statements that are sent together run in an
 * <i>implicit</i> transaction, unless BEGIN has started one. An error rolls an implicit transaction
 * back, and leaves any other <i>aborted</i>: it then takes only statements that roll back.
 */
final class TransactionBlock {
  private final ClientSession client;
  private final Session session;
  private final Namespace names;
  private final Canceller canceller;
  private boolean implicit;
  private boolean aborted;

  TransactionBlock(ClientSession client, Namespace names, Canceller canceller) {
    this.client = client;
    this.session = client.session();
    this.names = names;
    this.canceller = canceller;
  }

  boolean isOpen() {
    return session.transactions().inTransaction();
  }

  /** Returns the status that ReadyForQuery shows. */
  char status() {
    if (aborted) {
      return 'E';
    }
    return isOpen() ? 'T' : 'I';
  }

  void checkTakes(ParsedStatement statement) {
    TransactionSyntax control = statement.control();
    if (aborted
        && !(control instanceof TransactionSyntax.End)
        && !(control instanceof TransactionSyntax.RollbackTo)
        && !statement.isEmpty()) {
      throw SqlState.ABORTED_TRANSACTION.error(
          "The transaction is aborted by an earlier error. Run ROLLBACK, or ROLLBACK TO SAVEPOINT");
    }
  }

  /** Readies for a statement that comes with others. */
  void beginImplicit() {
    if (!isOpen()) {
      client.begin();
      implicit = true;
    }
  }

  /** Ends the statements that were sent together. */
  void finish() {
    if (implicit) {
      client.commit();
      implicit = false;
    }
    if (!isOpen()) {
      names.endTransaction(true);
    }
  }

  /** Notes an error. */
  void fail() {
    if (implicit) {
      implicit = false;
      session.transactions().rollback();
    }
    aborted = isOpen();
    if (!aborted) {
      names.endTransaction(false);
    }
  }

  /** Runs a statement such as BEGIN or COMMIT. */
  Outcome run(ParsedStatement statement, TransactionSyntax control) {
    if (control instanceof TransactionSyntax.End end) {
      return end(statement, end);
    } else if (implicit && !(control instanceof TransactionSyntax.Begin)) {
      throw needsBegin(statement.tag().words());
    }
    Outcome outcome = statement.execute(List.of(), Limits.NONE);
    aborted = false;
    names.noteSavepoints(
        session.transactions().savepointCount(), control instanceof TransactionSyntax.RollbackTo);
    if (implicit) {
      // BEGIN takes in the statements before it, so there is nothing to warn of.
      implicit = false;
      return Outcome.of(statement.tag(), 0, List.of());
    }
    return outcome;
  }

  private Outcome end(ParsedStatement statement, TransactionSyntax.End end) {
    if (implicit && end.chains()) {
      throw needsBegin("AND CHAIN");
    } else if (aborted && end.commits()) {
      try (ParsedStatement rollback =
          new ParsedStatement(
              end.chains() ? "ROLLBACK AND CHAIN" : "ROLLBACK", client, canceller)) {
        return end(rollback, new TransactionSyntax.End(false, end.chains()));
      }
    }
    Outcome outcome = statement.execute(List.of(), Limits.NONE);
    aborted = false;
    names.endTransaction(end.commits());
    if (implicit) {
      implicit = false;
      Warning warning = new Warning(SqlState.NO_TRANSACTION, "There is no transaction in progress");
      return Outcome.of(statement.tag(), 0, List.of(warning));
    }
    return outcome;
  }

  static RingSqlException needsBegin(String statement) {
    return SqlState.NO_TRANSACTION.error("%s needs a transaction. Run BEGIN first", statement);
  }
}
