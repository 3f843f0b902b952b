package io.ringsql.adapter.session;

import com.google.common.util.concurrent.Uninterruptibles;
import io.ringsql.adapter.execute.operator.OperatorCompiler;
import io.ringsql.adapter.execute.query.QueryPlan;
import io.ringsql.adapter.parse.StatementParser;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A process's first plan loads some thousand classes, and its first connection as many others. So
 * one query is planned, for nobody, while that connection is made.
 */
public final class Rehearsal {
  /** Starts logging before there is a second thread, whose messages it would otherwise defer. */
  private static final Logger LOG = LoggerFactory.getLogger(Rehearsal.class);

  private static volatile @Nullable Thread thread;

  private Rehearsal() {}

  /** Returns only once the rehearsal is over, since the caller may go on to use Calcite itself. */
  public static Session openWhileRehearsing(ConnectionUrl url) {
    startOnce();
    try {
      return Session.open(url);
    } finally {
      await();
    }
  }

  private static synchronized void startOnce() {
    if (thread == null) {
      Thread started = new Thread(Rehearsal::run, "ringsql-planner");
      started.setDaemon(true);
      started.setContextClassLoader(Rehearsal.class.getClassLoader());
      started.start();
      thread = started;
    }
  }

  /** Call it before planning, since Calcite's classes initialize each other and could deadlock. */
  static void await() {
    Thread started = thread;
    if (started != null) {
      Uninterruptibles.joinUninterruptibly(started);
    }
  }

  private static void run() {
    try {
      plan();
    } catch (RuntimeException e) {
      LOG.debug("The first statement will have to load the planner", e);
    }
  }

  static QueryPlan plan() {
    Table table =
        Table.builder(Schema.DEFAULT_KEYSPACE, "t")
            .column("k", ScalarType.INT)
            .column("v", ScalarType.TEXT)
            .partitionKey("k")
            .build();
    Schema schema = new SchemaChange.CreateTable(table, false).applyTo(Schema.initial());
    return QueryPlan.compile(
        new QueryPlanner(
                schema,
                table.keyspace(),
                Settings.DEFAULTS,
                List.of(0),
                new OperatorCompiler().expressions()::compile)
            .plan(StatementParser.parseQuery("SELECT v FROM t WHERE k = ?")));
  }
}
