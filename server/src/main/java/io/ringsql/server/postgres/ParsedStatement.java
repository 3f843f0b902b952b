package io.ringsql.server.postgres;

import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.parse.shape.CommandTag;
import io.ringsql.adapter.parse.shape.ProtocolStatement;
import io.ringsql.adapter.parse.shape.ScriptSplitter;
import io.ringsql.adapter.parse.statement.TransactionSyntax;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.session.PreparedSql;
import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.driver.link.Limits;
import io.ringsql.driver.link.StatementLink;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A statement of a client. What it was first described as stands for as long as it lasts, since the
 * client will not ask again. Several portals can run it at once, and they may outlast it.
 */
final class ParsedStatement implements AutoCloseable {
  /** The heap that the type of a parameter or a column takes. */
  private static final int BYTES_PER_TYPE = 64;

  private static final Set<String> TRANSACTION_TAGS =
      Set.of("BEGIN", "START TRANSACTION", "COMMIT", "ROLLBACK", "SAVEPOINT", "RELEASE");

  private final ClientSession client;
  private final Canceller canceller;
  private final CommandTag tag;
  private final @Nullable ProtocolStatement command;
  private final @Nullable TransactionSyntax control;

  /** What the session runs, which for DECLARE is its query. */
  private final String sql;

  /** Prepared, and not in use by a portal. Its text counts against the client's share. */
  private @Nullable StatementLink spare;

  private boolean closed;
  private int bytesHeld;
  private int[] declared = new int[0];
  private ParameterTypes parameters = ParameterTypes.NONE;
  private ResultFields fields = ResultFields.NONE;
  private @Nullable Settings describedUnder;
  private long describedAt;

  ParsedStatement(String text, ClientSession client, Canceller canceller) {
    this.client = client;
    this.canceller = canceller;
    this.tag = CommandTag.of(text);
    this.command = ProtocolStatement.parse(text);
    this.sql = command instanceof ProtocolStatement.Declare declare ? declare.query() : text;
    this.control =
        TRANSACTION_TAGS.contains(tag.words())
            ? client.session().prepare(text).transactionControl(newCancellation())
            : null;
    this.spare = newLink();
  }

  String sql() {
    return sql;
  }

  CommandTag tag() {
    return tag;
  }

  /** Returns what it does to prepared statements and cursors, if it is about those. */
  @Nullable ProtocolStatement command() {
    return command;
  }

  /** Returns what it does to the transaction, if it is about that. */
  @Nullable TransactionSyntax control() {
    return control;
  }

  boolean isCopy() {
    return tag.words().equals("COPY");
  }

  boolean isEmpty() {
    return tag.words().isEmpty() && ScriptSplitter.bounds(sql).length == 0;
  }

  /** Plans it, which settles the types of its parameters and columns. A failure closes it. */
  ParsedStatement described(int[] declaredOids) {
    try {
      declared = declaredOids;
      Signature signature = isPlanned() ? signature() : Signature.NONE;
      parameters = new ParameterTypes(declared, signature.parameters());
      fields = new ResultFields(signature.columns());
      int bytes = BYTES_PER_TYPE * (parameters.size() + fields.size());
      client.hold(bytes);
      bytesHeld = bytes;
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  ParameterTypes parameters() {
    return parameters;
  }

  /**
   * Returns the columns that were described, and fails if the statement would now give others.
   *
   * @param replans whether to plan it even under the same schema and settings, which checks the
   *     user's rights too
   */
  ResultFields fields(boolean replans) {
    Session session = client.session();
    if (isPlanned()
        && (replans
            || session.schemaVersion() != describedAt
            || !session.settings().equals(describedUnder))
        && !fields.matches(new ResultFields(signature().columns()))) {
      describedUnder = null;
      throw ResultFields.changedError();
    }
    return fields;
  }

  private boolean isPlanned() {
    return control == null
        && (command == null ? !isEmpty() : command instanceof ProtocolStatement.Declare)
        && !isCopy();
  }

  private Signature signature() {
    Session session = client.session();
    long version = session.schemaVersion();
    PreparedSql prepared = session.prepare(sql);
    Signature signature =
        prepared.describe(
            ParameterTypes.examplesOf(declared, prepared.parameterCount()), newCancellation());
    describedAt = version;
    describedUnder = session.settings();
    return signature;
  }

  private Cancellation newCancellation() {
    Cancellation cancellation = new Cancellation();
    canceller.watch(cancellation::cancel);
    return cancellation;
  }

  /** Has the session run it. The caller closes the outcome. */
  Outcome execute(List<@Nullable Object> arguments, Limits limits) {
    StatementLink link = spare == null ? newLink() : spare;
    spare = null;
    Result result = null;
    try {
      if (command != null && !link.isQuery()) {
        throw SqlState.SYNTAX_ERROR.error("A cursor can be declared only for a query");
      }
      boolean isCommitted = !client.session().transactions().inTransaction() && !link.isQuery();
      Runnable cancel = link::cancel;
      canceller.watch(cancel);
      result = link.execute(arguments, limits);
      if (!(result instanceof Result.Rows rows)) {
        return Outcome.of(tag, ((Result.Count) result).count(), result.warnings());
      }
      Outcome outcome =
          new Outcome(
              tag,
              rows,
              cancel,
              () -> {
                rows.cursor().close();
                giveBack(link);
              });
      if (isCommitted) {
        outcome.markCommitted();
      }
      return outcome;
    } finally {
      if (!(result instanceof Result.Rows)) {
        giveBack(link);
      }
    }
  }

  private StatementLink newLink() {
    StatementLink link = client.createStatement();
    try {
      link.prepare(sql, null);
      return link;
    } catch (RuntimeException e) {
      link.close();
      throw e;
    }
  }

  private void giveBack(StatementLink link) {
    if (closed || spare != null) {
      link.close();
    } else {
      spare = link;
    }
  }

  @Override
  public void close() {
    closed = true;
    client.release(bytesHeld);
    bytesHeld = 0;
    if (spare != null) {
      spare.close();
      spare = null;
    }
  }
}
