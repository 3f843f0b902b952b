package io.ringsql.server.postgres;

import io.ringsql.adapter.parse.shape.ProtocolStatement;
import io.ringsql.adapter.parse.statement.TransactionSyntax;
import io.ringsql.adapter.session.settings.PostgresSettings;
import io.ringsql.driver.link.Limits;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts the statements of simple and extended queries, each in the right transaction. */
final class StatementRunner {
  private final ClientSession client;
  private final MessageWriter out;
  private final TransactionBlock transaction;
  private final Canceller canceller;
  private final ProtocolCommands commands;
  private final CopyCommands copies;

  StatementRunner(
      ClientSession client,
      MessageReader in,
      MessageWriter out,
      Namespace names,
      TransactionBlock transaction,
      Canceller canceller) {
    this.client = client;
    this.out = out;
    this.transaction = transaction;
    this.canceller = canceller;
    this.copies = new CopyCommands(client, in, out, transaction, canceller);
    this.commands = new ProtocolCommands(client, names, transaction, canceller);
  }

  /** The caller closes the statement. */
  ParsedStatement parse(String sql) {
    ParsedStatement statement = new ParsedStatement(sql, client, canceller);
    try {
      transaction.checkTakes(statement);
      return statement;
    } catch (RuntimeException e) {
      statement.close();
      throw e;
    }
  }

  /**
   * Returns the columns that a described statement will give, as {@link ParsedStatement#fields}.
   */
  ResultFields fields(ParsedStatement statement, boolean replans) {
    transaction.checkTakes(statement);
    ProtocolStatement command = statement.command();
    return command == null ? statement.fields(replans) : commands.fields(command, replans);
  }

  /**
   * Starts a statement of a simple query.
   *
   * @param alone whether it is the only one, which needs no transaction
   */
  Responder start(String sql, boolean alone) {
    try (ParsedStatement statement = parse(sql)) {
      if (statement.isCopy()) {
        return copies.start(statement, alone);
      }
      Outcome outcome = run(statement, List.of(), Limits.NONE, alone);
      try {
        if (outcome.rows() != null) {
          outcome.fields().describe(outcome.formats(), client.session(), out);
        }
        return responder(outcome, 0, outcome::close);
      } catch (RuntimeException e) {
        outcome.close();
        throw e;
      }
    }
  }

  /**
   * Starts a portal, or goes on with it.
   *
   * @param limit the most rows to send, or 0 for all
   * @param alone whether the Sync after it ends all that the connection has under way
   */
  Responder start(Portal portal, int limit, boolean alone) {
    ParsedStatement statement = portal.statement();
    transaction.checkTakes(statement);
    Outcome outcome = portal.outcome();
    if (outcome == null && statement.isCopy()) {
      // This marks the portal as run.
      portal.start(Outcome.of(statement.tag(), 0, List.of()));
      return copies.start(statement, alone);
    } else if (outcome == null) {
      // No more rows can be asked for, so the guard may take a small limit for a preview.
      Limits limits = alone && limit > 0 ? new Limits(limit, 0, 0, 0) : Limits.NONE;
      outcome = portal.start(run(statement, portal.arguments(), limits, alone));
    } else if (outcome.rows() == null && !statement.isEmpty()) {
      throw SqlState.WRONG_STATE.error("The portal has already been run");
    }
    outcome.checkIntact();
    return responder(outcome, limit, () -> {});
  }

  private Outcome run(
      ParsedStatement statement, List<@Nullable Object> arguments, Limits limits, boolean alone) {
    TransactionSyntax control = statement.control();
    ProtocolStatement command = statement.command();
    if (control != null) {
      return transaction.run(statement, control);
    } else if (statement.isEmpty()) {
      return Outcome.of(statement.tag(), 0, List.of());
    } else if (!alone && !(command instanceof ProtocolStatement.Discard)) {
      transaction.beginImplicit();
    }
    return command == null
        ? statement.execute(arguments, limits)
        : commands.run(statement, command, arguments);
  }

  private Responder responder(Outcome outcome, int limit, Runnable onClose) {
    if (outcome.rows() != null) {
      canceller.watchRows(outcome::cancel);
    }
    boolean showsWarnings = PostgresSettings.showsWarnings(client.session().settings());
    return new RowResponder(outcome, limit, out, showsWarnings, onClose);
  }
}
