package io.ringsql.server.serve;

import com.google.common.base.Enums;
import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.session.SessionState;
import io.ringsql.adapter.session.settings.Property;
import io.ringsql.driver.link.ConnectionLink;
import io.ringsql.driver.link.ConnectionState;
import io.ringsql.driver.link.FrameLimit;
import io.ringsql.driver.link.TransactionState;
import io.ringsql.driver.meta.ClientKind;
import io.ringsql.driver.meta.FramedConnection;
import io.ringsql.storage.error.SqlState;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the server keeps for a connection of one of Avatica's own clients. */
final class StockConnection {
  private static final String READ_ONLY_FLAG = "readOnlyFlag";

  private static final String AUTO_COMMIT = "autoCommit";
  static final String TRANSACTION = "transaction";
  private static final String MODE_IN_DOUBT = "modeInDoubt";
  private static final String TOLD_KEYSPACE = "toldKeyspace";
  private static final String TOLD_READ_ONLY = "toldReadOnly";

  private final StockHandshake handshake;
  private final Session session;

  private final ConnectionLink link;
  private final FramedConnection framed;

  // What the latest sync told the client.
  private @Nullable String toldKeyspace;
  private @Nullable Boolean toldReadOnly;

  private volatile boolean fromAnotherServer;

  StockConnection(
      StockHandshake handshake, Session session, ConnectionLink link, FrameLimit limit) {
    this.handshake = handshake;
    this.session = session;
    ZoneId first = session.settings().timeZone();
    this.link = link;
    this.framed =
        new FramedConnection(
            link,
            limit,
            handshake.kind(),
            () -> handshake.zones(first, session.settings().timeZone()));
  }

  StockHandshake handshake() {
    return handshake;
  }

  FramedConnection framed() {
    return framed;
  }

  /**
   * Whenever it changes one property, Avatica's Java driver also sends the others as it last saw
   * them. Those are ignored, or they would undo a USE or SET that ran since.
   */
  synchronized ConnectionState sync(ConnectionState wanted) {
    // Go turns auto-commit back on even if its rollback or commit did not get through.
    if (handshake.kind() == ClientKind.GO
        && Boolean.TRUE.equals(wanted.autoCommit())
        && link.transaction().isOpen()) {
      link.rollback();
    }
    // The writes just before may have followed this setAutoCommit(false), or an unsent (true).
    boolean inDoubt =
        Boolean.FALSE.equals(wanted.autoCommit())
            && (isModeInDoubt()
                || (framed.hasUnsyncedWrite() && session.transactions().holdsWrites()));
    boolean echoes = handshake.kind() == ClientKind.JAVA;
    ConnectionState now =
        link.sync(
            new ConnectionState(
                wanted.autoCommit(),
                echoes ? ifChanged(wanted.readOnly(), toldReadOnly) : wanted.readOnly(),
                echoes ? ifChanged(wanted.keyspace(), toldKeyspace) : wanted.keyspace()));
    framed.noteSynced();
    if (inDoubt) {
      session.transactions().doubtMode();
    }
    toldKeyspace = now.keyspace();
    toldReadOnly = now.readOnly();
    return now;
  }

  private boolean isModeInDoubt() {
    return session.transactions().isModeInDoubt()
        || (framed.hasUnsyncedWrite() && session.transactions().hasAutoCommitted());
  }

  private static <T> @Nullable T ifChanged(@Nullable T wanted, @Nullable T told) {
    return Objects.equals(wanted, told) ? null : wanted;
  }

  /** Returns the state that a replacement connection needs in order to restore this session. */
  synchronized Map<String, String> state() {
    SessionState now = session.state();
    Map<String, String> state = handshake.state();
    now.changed().forEach((property, value) -> state.put(property.key(), value));
    state.put(READ_ONLY_FLAG, Boolean.toString(now.readOnlyFlag()));

    state.put(AUTO_COMMIT, Boolean.toString(session.transactions().autoCommit()));
    state.put(MODE_IN_DOUBT, Boolean.toString(isModeInDoubt()));
    state.put(TRANSACTION, link.transaction().name());
    Optional.ofNullable(toldKeyspace).ifPresent(name -> state.put(TOLD_KEYSPACE, name));
    Optional.ofNullable(toldReadOnly).ifPresent(flag -> state.put(TOLD_READ_ONLY, flag.toString()));
    return state;
  }

  TransactionState transaction() {
    return link.transaction();
  }

  /** Returns the transaction that a connection had when it gave its {@link #state}. */
  static TransactionState transactionIn(Map<String, String> state) {
    return Enums.getIfPresent(TransactionState.class, state.getOrDefault(TRANSACTION, ""))
        .or(TransactionState.AUTO_COMMIT);
  }

  /** Restores everything but a transaction, which cannot be carried over. */
  synchronized void restore(Map<String, String> state, boolean fromAnotherServer) {
    this.fromAnotherServer = fromAnotherServer;

    Map<Property, String> changed = new EnumMap<>(Property.class);
    state.forEach(
        (name, value) -> Property.find(name).ifPresent(known -> changed.put(known, value)));
    session.restore(new SessionState(changed, Boolean.parseBoolean(state.get(READ_ONLY_FLAG))));
    session.transactions().setAutoCommit(!"false".equals(state.get(AUTO_COMMIT)));
    if (Boolean.parseBoolean(state.get(MODE_IN_DOUBT))) {
      session.transactions().doubtMode();
    }
    toldKeyspace = state.get(TOLD_KEYSPACE);
    toldReadOnly =
        state.containsKey(TOLD_READ_ONLY) ? Boolean.valueOf(state.get(TOLD_READ_ONLY)) : null;
  }

  /**
   * Refuses a write that may be a resend of one that an earlier server ran. {@link ReplayCache}
   * knows only what this server ran.
   */
  void checkNotRunBefore() {
    if (fromAnotherServer) {
      throw SqlState.OUTCOME_UNKNOWN.error(
          "The server has restarted, and may have run this statement just before."
              + " It was not run again. If it is a prepared one, prepare it anew");
    }
  }
}
