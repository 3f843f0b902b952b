package io.ringsql.driver.meta;

import io.ringsql.driver.link.ConnectionLink;
import io.ringsql.driver.link.FrameLimit;
import io.ringsql.driver.link.StatementLink;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A connection as Avatica's protocol sees it: its statements go by numbers. */
public final class FramedConnection {
  private final ConnectionLink link;
  private final FrameLimit frameLimit;
  private final Map<Integer, FramedStatement> statements = new ConcurrentHashMap<>();
  private final AtomicInteger statementIds = new AtomicInteger();

  public FramedConnection(ConnectionLink link, FrameLimit frameLimit) {
    this.link = link;
    this.frameLimit = frameLimit;
  }

  ConnectionLink link() {
    return link;
  }

  int nextStatementId() {
    return statementIds.incrementAndGet();
  }

  int createStatement() {
    int id = nextStatementId();
    statements.put(id, new FramedStatement(link.createStatement(), frameLimit));
    return id;
  }

  FramedStatement statement(int id) {
    FramedStatement statement = statements.get(id);
    if (statement == null) {
      throw StatementLink.closedError();
    }
    return statement;
  }

  void closeStatement(int id) {
    FramedStatement statement = statements.remove(id);
    if (statement != null) {
      statement.link().close();
    }
  }
}
