package io.ringsql.server.postgres;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.session.settings.PostgresSettings;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a signed-in client's messages in turn, and keeps to the protocol's flow after an error. */
final class Backend implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Backend.class);

  /** An Execute that waits to see whether a Sync follows it. */
  private record PendingExecute(Portal portal, int limit) {}

  private final ClientSession client;
  private final MessageReader in;
  private final MessageWriter out;
  private final ClientDeadline idleTransaction;
  private final Namespace names = new Namespace();
  private final Canceller canceller;
  private final TransactionBlock transaction;
  private final StatementRunner runner;
  private final ExtendedQueries extended;
  private final Map<String, String> reported = new HashMap<>();
  private @Nullable Settings reportedUnder;
  private Duration statementTimeout = Duration.ZERO;
  private @Nullable Settings timedUnder;

  private @Nullable SimpleQuery query;
  private @Nullable PendingExecute pending;
  private @Nullable Responder responder;
  private boolean skipsUntilSync;
  private boolean terminated;

  Backend(
      ClientSession client,
      MessageReader in,
      MessageWriter out,
      ClientDeadline idleTransaction,
      ScheduledExecutorService timer) {
    this.client = client;
    this.in = in;
    this.out = out;
    this.idleTransaction = idleTransaction;
    this.canceller = new Canceller(timer);
    this.transaction = new TransactionBlock(client, names, canceller);
    this.runner = new StatementRunner(client, in, out, names, transaction, canceller);
    this.extended = new ExtendedQueries(client, out, names, runner);
  }

  void start(Map<String, String> settings, int secret) {
    client.session().applyStartup(settings);
    reportSettings();
    out.begin('K').writeInt(processId()).writeInt(secret);
    out.end();
    ready();
  }

  /** Any thread may call this. */
  int processId() {
    return client.session().id();
  }

  /** Says whether the client has said goodbye. */
  boolean isTerminated() {
    return terminated;
  }

  /**
   * Takes a bounded step, and says whether there was one to take. A failure ends the connection.
   */
  boolean step() {
    if (responder != null || query != null || pending != null) {
      try {
        return continueStatement();
      } catch (RuntimeException e) {
        SimpleQuery failed = query;
        RingSqlException error = reported(e);
        fail(error, failed == null ? 0 : failed.positionOf(error), failed != null);
        return true;
      }
    }
    FrontendMessage message = terminated ? null : in.next();
    if (message == null) {
      canceller.idle();
      return false;
    }
    idleTransaction.stop();
    char type = message.type();
    if ("QPBDECHSFXdcf".indexOf(type) < 0) {
      throw FrontendMessage.malformed("its type is " + (int) type);
    } else if (!skipsUntilSync || type == 'S' || type == 'X') {
      try {
        take(message);
      } catch (RuntimeException e) {
        fail(reported(e), 0, type == 'Q' || type == 'F' || type == 'S');
      }
    }
    return true;
  }

  private void take(FrontendMessage message) {
    switch (message.type()) {
      case 'Q' -> beginQuery(message);
      case 'P' -> parse(message);
      case 'B' -> {
        canceller.begin(Duration.ZERO);
        extended.bind(message);
      }
      case 'D' -> extended.describe(message);
      case 'C' -> extended.close(message);
      case 'E' -> {
        Portal portal = names.portal(message.readName());
        int limit = Math.max(0, message.readInt());
        message.end();
        if (portal.outcome() != null) {
          // The session is not asked again for rows that it has begun to give.
          client.session().checkAccess();
        }
        pending = new PendingExecute(portal, limit);
      }
      case 'H' -> out.flush();
      case 'S' -> {
        skipsUntilSync = false;
        message.end();
        transaction.finish();
        ready();
      }
      case 'F' ->
          throw SqlState.UNSUPPORTED.error("The message FunctionCall is not supported. Use SELECT");
      case 'X' -> terminated = true;
      default -> {
        // The rest of a COPY that has failed.
      }
    }
  }

  private void beginQuery(FrontendMessage message) {
    String text = message.readString();
    message.end();
    names.closePortal("");
    names.closeStatement("");
    query = new SimpleQuery(text, client, canceller);
  }

  private void parse(FrontendMessage message) {
    String name = message.readName();
    String sql = message.readString();
    try {
      beginStatement();
      extended.parse(name, sql, message);
    } catch (RingSqlException e) {
      fail(reported(e), ErrorPositions.of(e, sql, 0, sql.length()), false);
    }
  }

  private boolean continueStatement() {
    if (responder != null) {
      return respond(responder);
    } else if (query != null) {
      beginStatement();
      responder = runner.start(query.next(), query.isLone());
      return true;
    }
    PendingExecute execute = requireNonNull(pending);
    // A client can expect no answer before it sends Flush or Sync, so this wait costs it nothing.
    MessageReader.Ahead ahead = transaction.isOpen() ? MessageReader.Ahead.OTHER : in.ahead();
    if (ahead == MessageReader.Ahead.NOT_ARRIVED) {
      return false;
    }
    pending = null;
    beginStatement();
    responder = runner.start(execute.portal(), execute.limit(), ahead == MessageReader.Ahead.SYNC);
    return true;
  }

  private void beginStatement() {
    Settings settings = client.session().settings();
    if (!settings.equals(timedUnder)) {
      timedUnder = settings;
      statementTimeout = PostgresSettings.statementTimeout(settings);
    }
    client.touch();
    canceller.begin(statementTimeout);
  }

  private boolean respond(Responder current) {
    Responder.State state = current.proceed();
    if (state == Responder.State.MORE || state == Responder.State.NEEDS_INPUT) {
      client.touch();
      client.session().checkAccess();
      return state == Responder.State.MORE;
    }
    String tag = state == Responder.State.COMPLETE ? current.tag() : null;
    endStatement();
    boolean endsQuery = query != null && !query.hasNext();
    if (endsQuery) {
      // First, so that a client never sees the last statement succeed if the commit fails.
      transaction.finish();
    }
    if (tag == null) {
      out.write('s');
    } else if (tag.isEmpty()) {
      out.write('I');
    } else {
      out.write('C', tag);
    }
    if (endsQuery) {
      endQuery();
      ready();
    }
    return true;
  }

  private void endStatement() {
    canceller.endStatement();
    Responder ended = responder;
    responder = null;
    pending = null;
    if (ended != null) {
      ended.close();
    }
  }

  private void endQuery() {
    if (query != null) {
      query.close();
      query = null;
    }
  }

  /**
   * Reports an error, unless it is one that ends the connection.
   *
   * @param awaitsReady whether the client is waiting for ReadyForQuery, and will send no Sync
   */
  private void fail(RingSqlException error, int position, boolean awaitsReady) {
    if (error.state() == SqlState.CONNECTION_CLOSED
        || error.state() == SqlState.INVALID_CREDENTIALS) {
      throw error;
    }
    out.error(canceller.explain(error), position);
    endStatement();
    endQuery();
    transaction.fail();
    if (awaitsReady) {
      ready();
    } else {
      skipsUntilSync = true;
    }
  }

  /** Returns what to tell the client of a failure, and logs one that is a fault of ours. */
  static RingSqlException reported(Throwable failure) {
    RingSqlException error = RingSqlException.from(failure);
    if (!(failure instanceof RingSqlException) && error.state() == SqlState.INTERNAL) {
      LOG.error("A message of PostgreSQL's protocol failed", failure);
    }
    return error;
  }

  private void ready() {
    canceller.idle();
    client.touch();
    reportSettings();
    char status = transaction.status();
    out.begin('Z').writeByte(status);
    out.end();
    out.flush();
    if (status != 'I') {
      Duration limit = PostgresSettings.idleInTransactionTimeout(client.session().settings());
      if (!limit.isZero()) {
        idleTransaction.start(limit, SqlState.IDLE_TRANSACTION, "The transaction has been idle");
      }
    }
  }

  private void reportSettings() {
    Settings settings = client.session().settings();
    if (!settings.equals(reportedUnder)) {
      reportedUnder = settings;
      PostgresSettings.reported(settings)
          .forEach(
              (name, value) -> {
                if (!value.equals(reported.put(name, value))) {
                  out.write('S', name, value);
                }
              });
    }
  }

  /** Any thread may call this. */
  void cancel() {
    canceller.cancel();
  }

  /** Called now and then, by another thread, while a step is under way. */
  void supervise(boolean clientIsGone) {
    canceller.repeat();
    if (clientIsGone) {
      client.endQueries();
    }
  }

  @Override
  public void close() {
    try (client) {
      endStatement();
      endQuery();
      names.closeAll();
    }
  }
}
