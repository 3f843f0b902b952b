package io.ringsql.adapter.calcite;

import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import java.util.Collection;
import java.util.concurrent.Executor;

/**
 * Calcite never closes a schema, so a mount holds no session. Each use opens a new session.
 * Sessions share one store, and are closed after a delay to keep it open between uses.
 *
 * @param closer runs a task after a delay
 */
record MountSessions(ConnectionUrl url, Executor closer) {
  Session open() {
    return Session.open(url);
  }

  void release(Session session) {
    closer.execute(session::close);
  }

  Collection<Table> tables() {
    Session session = open();
    try {
      String keyspace = session.keyspace();
      if (keyspace == null) {
        throw SqlState.INVALID_PROPERTY.error("The URL must name the keyspace to mount");
      }
      return session.schema().keyspace(keyspace).tablesAndSummaries().toList();
    } finally {
      release(session);
    }
  }
}
