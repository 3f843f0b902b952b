package io.ringsql.adapter.session.advice;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.query.QueryRun;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.parse.StatementParser;
import io.ringsql.adapter.parse.shape.Shape;
import io.ringsql.adapter.parse.statement.AdviceSyntax;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.session.settings.Names;
import io.ringsql.adapter.session.settings.Property;
import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** EXPLAIN ADVICE, which reads no rows but samples for sizes, and changes nothing. */
public record AdviceCommand(AdviceSyntax syntax, Signature signature) implements Command {
  private static final ValueType TEXT = ValueType.of(ScalarType.TEXT);
  private static final List<ResultColumn> COLUMNS =
      List.of(
          new ResultColumn("statement", TEXT, true, null),
          new ResultColumn("queries", TEXT, false, null),
          new ResultColumn("cost", TEXT, false, null));

  /** A wrong query fails here, as it does under EXPLAIN. */
  public static AdviceCommand of(AdviceSyntax syntax, QueryPlanner queries) {
    List<ValueType> parameters =
        syntax instanceof AdviceSyntax.ForQuery single
            ? queries.plan(single.query().node()).signature().parameters()
            : Collections.nCopies(((AdviceSyntax.ForTexts) syntax).texts().size(), TEXT);
    return new AdviceCommand(syntax, new Signature(parameters, COLUMNS));
  }

  @Override
  public Result execute(Invocation invocation) {
    Trials trials = new Trials(invocation);
    List<AdvisedQuery> queries = new ArrayList<>();
    List<Advice> refusals = new ArrayList<>();
    if (syntax instanceof AdviceSyntax.ForQuery single) {
      queries.add(AdvisedQuery.ofExplained(single.query().text(), invocation));
    } else {
      read(((AdviceSyntax.ForTexts) syntax).texts(), trials, invocation, queries, refusals);
    }
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (Advice advice : Iterables.concat(new Advisor(trials).adviseOn(queries), refusals)) {
      rows.add(
          new @Nullable Object[] {
            advice.statement(), Joiner.on(", ").join(advice.queries()), advice.cost()
          });
    }
    return new Result.Rows(COLUMNS, Cursor.of(rows), invocation.zone(), invocation.warnings());
  }

  /** Of several statements, one that is wrong gets a row, and does not stop the others. */
  private static void read(
      List<SqlNode> texts,
      Trials trials,
      Invocation invocation,
      List<AdvisedQuery> queries,
      List<Advice> refusals) {
    String keyspace = invocation.keyspace();
    for (int number = 1; number <= texts.size(); number++) {
      String sql = valueOf(texts.get(number - 1), invocation);
      try {
        SqlStatement statement =
            inEitherProtocol(sql, invocation, protocol -> parse(sql, protocol, invocation));
        if (statement instanceof SqlStatement.SetProperty set
            && set.property() == Property.KEYSPACE) {
          keyspace = Names.fold(set.value());
        } else if (statement instanceof SqlStatement.Query) {
          queries.add(checked(number, sql, keyspace, trials));
        } else {
          refusals.add(new Advice(null, List.of(number), "Only a plain query gets advice."));
        }
      } catch (RingSqlException e) {
        invocation.cancellation().check();
        refusals.add(
            new Advice(null, List.of(number), "Error " + e.state().code() + ": " + e.getMessage()));
      }
    }
  }

  private static SqlStatement parse(String sql, Protocol protocol, Invocation invocation) {
    return PlanningThread.plan(
        invocation.cancellation(),
        () -> StatementParser.parse(Shape.verbatim(sql, protocol).text(), protocol));
  }

  private static AdvisedQuery checked(
      int number, String sql, @Nullable String keyspace, Trials trials) {
    return inEitherProtocol(
        sql,
        trials.invocation(),
        protocol -> {
          SqlStatement unusedSyntax = parse(sql, protocol, trials.invocation());
          AdvisedQuery query = trials.withSampleValues(number, sql, protocol, keyspace);
          List<QueryRun.PlannedRead> unused = trials.scans(query, List.of());
          return query;
        });
  }

  /**
   * A saved text does not say which of a server's ports it came by. It is read as this session
   * would read it, and failing that as the other port's.
   */
  private static <T> T inEitherProtocol(
      String sql, Invocation invocation, Function<Protocol, T> reading) {
    if (Shape.hasNumberedParameters(sql)) {
      return reading.apply(Protocol.POSTGRES);
    }
    Protocol own = invocation.settings().protocol();
    try {
      return reading.apply(own);
    } catch (RingSqlException e) {
      try {
        return reading.apply(own == Protocol.JDBC ? Protocol.POSTGRES : Protocol.JDBC);
      } catch (RingSqlException inOther) {
        e.addSuppressed(inOther);
        throw e;
      }
    }
  }

  private static String valueOf(SqlNode text, Invocation invocation) {
    Object value =
        text instanceof SqlDynamicParam parameter
            ? invocation.arguments().get(parameter.getIndex())
            : ((SqlLiteral) text).getValueAs(String.class);
    if (value instanceof String sql) {
      return sql;
    }
    throw SqlState.TYPE_MISMATCH.error(
        "EXPLAIN ADVICE FOR takes the text of statements, not %s", ValueText.excerpt(value));
  }
}
