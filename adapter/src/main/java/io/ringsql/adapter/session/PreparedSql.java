package io.ringsql.adapter.session;

import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.query.LockingQuery;
import io.ringsql.adapter.execute.result.BatchResult;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.execute.write.insert.InsertValues;
import io.ringsql.adapter.parse.StatementParser;
import io.ringsql.adapter.parse.shape.Argument;
import io.ringsql.adapter.parse.shape.Shape;
import io.ringsql.adapter.parse.statement.GeneratedKeys;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.adapter.parse.statement.TransactionSyntax;
import io.ringsql.adapter.plan.ArgumentTypes;
import io.ringsql.adapter.plan.guard.ReadBudget;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.session.command.SettingCommand;
import io.ringsql.adapter.session.command.TransactionCommand;
import io.ringsql.adapter.session.history.Trace;
import io.ringsql.adapter.session.settings.ConsistencyLevel;
import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.schema.Schema;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A statement of one session, which can be run many times and follows changes to the schema. */
public final class PreparedSql {

  private static final SoftReference<PlanCache.@Nullable Entry> NO_PLAN = new SoftReference<>(null);

  /** A plan, and the arguments for one execution of it. */
  record Planned(
      Command command, Shape shape, List<@Nullable Object> arguments, boolean givesTimestamp) {}

  private final Session session;
  private final String sql;
  private final Shape shape;
  private final @Nullable GeneratedKeys keys;

  /** Only a hint, so threads may lose each other's updates, and the collector may take it. */
  private SoftReference<PlanCache.@Nullable Entry> latestPlan = NO_PLAN;

  PreparedSql(Session session, String sql, @Nullable GeneratedKeys keys) {
    this.session = session;
    this.keys = keys;
    this.sql = sql;
    this.shape = Shape.of(sql, session.settings().protocol());
  }

  public int parameterCount() {
    return shape.parameterCount();
  }

  public boolean returnsRows() {
    return shape.returnsRows() && (keys == null || !shape.changesRows());
  }

  /** Says whether this is an INSERT, UPDATE or DELETE, which may return rows too. */
  public boolean changesRows() {
    return shape.changesRows();
  }

  /** Plans the statement without running it. Its parameters' types are inferred. */
  public Signature describe(Cancellation cancellation) {
    return describe(Collections.nCopies(parameterCount(), ArgumentTypes.UNKNOWN), cancellation);
  }

  /**
   * Plans the statement without running it.
   *
   * @param examples for each parameter, a value of its type, or {@link ArgumentTypes#UNKNOWN} to
   *     have that inferred
   */
  public Signature describe(List<@Nullable Object> examples, Cancellation cancellation) {
    Planned planned =
        session.recordingFailure(
            sql,
            trace ->
                SchemaRetry.run(
                    session,
                    trace,
                    () -> plan(each -> bindExamples(each, examples), cancellation)));
    Signature signature = planned.command().signature();
    return new Signature(
        planned.shape().parameterTypes(signature.parameters()),
        returnsRows() ? signature.columns() : List.of());
  }

  /** Parses the statement, and fails if that finds a syntax error. It needs no schema. */
  public void checkSyntax(Cancellation cancellation) {
    Protocol protocol = session.settings().protocol();
    if (syntaxErrorOf(shape, protocol, cancellation).isPresent()) {
      Optional<RingSqlException> error =
          syntaxErrorOf(Shape.verbatim(sql, protocol), protocol, cancellation);
      if (error.isPresent()) {
        session.recordingFailure(
            sql,
            trace -> {
              throw error.get();
            });
      }
    }
  }

  private static Optional<RingSqlException> syntaxErrorOf(
      Shape shape, Protocol protocol, Cancellation cancellation) {
    try {
      SqlStatement unused =
          PlanningThread.plan(cancellation, () -> StatementParser.parse(shape.text(), protocol));
      return Optional.empty();
    } catch (RingSqlException e) {
      cancellation.check();
      return Optional.of(e).filter(error -> error.state() == SqlState.SYNTAX_ERROR);
    }
  }

  /** Returns what the statement does to a transaction, if it is BEGIN, COMMIT or the like. */
  public @Nullable TransactionSyntax transactionControl(Cancellation cancellation) {
    Planned planned = session.recordingFailure(sql, trace -> plan(List.of(), cancellation));
    return planned.command() instanceof TransactionCommand control ? control.statement() : null;
  }

  /** Runs the statement. A parameter may be a {@link TypedNull}. */
  public Result execute(List<@Nullable Object> parameters, ExecutionOptions request) {
    return session.recordingFailure(
        sql,
        trace -> {
          session.pending().raiseFailure();
          return TracedCursor.finishing(
              trace,
              SchemaRetry.run(session, trace, () -> executeOnce(parameters, request, trace)));
        });
  }

  Result executeOnce(List<@Nullable Object> parameters, ExecutionOptions request, Trace trace) {
    Planned planned = plan(parameters, request.cancellation());
    Command command = planned.command();
    trace.noteWritten(command.table());
    if (command instanceof SettingCommand setting) {
      // First, so that a failure of earlier writes does not come with a change made.
      session.pending().drain();
      session.apply(setting);
    } else if (command.writes()
        || (command instanceof LockingQuery && session.transactionControl().holdsNextWrite())) {
      session.transactions().beginWrite();
    }
    Invocation invocation = invocation(planned, request, trace);
    TransactionControl transactions = session.transactionControl();
    boolean isHeld = transactions.holdsNextWrite();
    if (command instanceof TransactionCommand control) {
      session.pending().drain();
      transactions.apply(control.statement(), invocation.options(), invocation.warningLog());
      return command.execute(invocation);
    } else if (isHeld && planned.givesTimestamp()) {
      throw SqlState.UNSUPPORTED.error(
          "USING TIMESTAMP is not supported in a transaction, whose writes all get the time of its commit. Run the statement with auto-commit on");
    } else if (!isHeld
        && level(request) == ConsistencyLevel.ZERO
        && command instanceof InsertValues insert
        && insert.readsNothing()) {
      session.pending().send(insert, invocation);
      return new Result.Count(insert.rowCount(), invocation.warnings());
    }
    session.pending().drain();
    Result result =
        invocation
            .sequences()
            .reusedByRetry(
                () ->
                    isHeld
                        ? transactions.execute(command, invocation)
                        : command.execute(invocation));

    return keys == null && result instanceof Result.Count count && count.keys() != null
        ? count.keys()
        : result;
  }

  /** Runs a write once for each list of parameters, in order, and stops at the first failure. */
  public BatchResult executeBatch(List<List<@Nullable Object>> entries, ExecutionOptions request) {
    return session.recordingFailure(
        sql,
        trace -> {
          session.pending().drain();
          BatchResult result = new BatchRun(session, this, entries, request, trace).run();
          trace.finish(result.counts().stream().mapToLong(Long::longValue).sum(), result.failure());
          return result;
        });
  }

  private ConsistencyLevel level(ExecutionOptions request) {
    return Objects.requireNonNullElse(request.consistency(), session.settings().consistency());
  }

  Planned plan(List<@Nullable Object> parameters, Cancellation cancellation) {
    for (Object parameter : parameters) {
      if (parameter instanceof TypedNull) {
        return planWithTypedNulls(parameters, cancellation);
      }
    }
    return plan(each -> each.bind(parameters), cancellation);
  }

  /** Plans with an example in place of each null that is a whole argument, and runs without. */
  private Planned planWithTypedNulls(List<@Nullable Object> parameters, Cancellation cancellation) {
    List<@Nullable Object> plain = new ArrayList<>(parameters);
    plain.replaceAll(parameter -> parameter instanceof TypedNull ? null : parameter);
    BitSet nulls = new BitSet();
    Planned planned =
        plan(
            each -> {
              nulls.clear();
              List<@Nullable Object> arguments = each.bind(plain);
              for (int i = 0; i < arguments.size(); i++) {
                if (each.arguments().get(i) instanceof Argument.Parameter parameter
                    && parameters.get(parameter.index()) instanceof TypedNull typed) {
                  arguments.set(i, typed.example());
                  nulls.set(i);
                }
              }
              return arguments;
            },
            cancellation);
    nulls.stream().forEach(place -> planned.arguments().set(place, null));
    return planned;
  }

  Invocation invocation(Planned planned, ExecutionOptions request, Trace trace) {
    Settings settings = session.settings();
    return new Invocation(
        session.store(),
        settings,
        level(request).forStore(),
        settings.keyspace(),
        planned.arguments(),
        shape.fullScanHint(),
        request.maxRows() == 0 ? ReadRequest.UNLIMITED : request.maxRows(),
        request.pageRows() == 0 ? ReadRequest.DEFAULT_PAGE_ROWS : request.pageRows(),
        session.memory(),
        request.cancellation(),
        trace,
        new ReadBudget(settings),
        session.sequences().forRun(trace, settings),
        session.settingValues());
  }

  /**
   * A failure to plan can have two harmless causes: a schema that is out of date, which {@link
   * SchemaRetry} cures, and a literal that had to stay in the text. Without both, the error is the
   * user's, at its true line and column.
   */
  private Planned plan(
      Function<Shape, List<@Nullable Object>> arguments, Cancellation cancellation) {
    Schema schema = session.store().schema();
    session.followSearchPath(schema);
    try {
      return plan(shape, arguments, schema, cancellation);
    } catch (RingSqlException e) {
      cancellation.check();
      if (e.state() == SqlState.TOO_COMPLEX || e.state() == SqlState.CANCELLED) {
        throw e;
      }
      if (e.state() != SqlState.SYNTAX_ERROR && session.newestVersion() != schema.version()) {
        throw SqlState.SCHEMA_CHANGED.error(e, "%s", e.getMessage());
      }
      Shape verbatim = Shape.verbatim(sql, session.settings().protocol());
      if (verbatim.equals(shape)) {
        throw e;
      }
      return plan(verbatim, arguments, schema, cancellation);
    }
  }

  private Planned plan(
      Shape chosen,
      Function<Shape, List<@Nullable Object>> binding,
      Schema schema,
      Cancellation cancellation) {
    List<@Nullable Object> arguments = binding.apply(chosen);
    PlanCache.Entry likely = latestPlan.get();
    PlanCache.Entry entry =
        session
            .plans()
            .get(
                chosen.text(),
                arguments,
                schema,
                session.keyspace(),
                session.settings(),
                keys,
                likely,
                cancellation);
    if (chosen.fullScanHint() && !entry.command().mayScan()) {
      throw SqlState.UNSUPPORTED.error(
          "The hint FULL_SCAN has no effect here, since this statement reads no table. Remove it."
              + " A hint covers only the SELECT, UPDATE or DELETE that it is written in");
    }
    if (!entry.equals(likely)) {
      latestPlan = new SoftReference<>(entry);
    }
    keepSpelledNumbers(chosen, entry, arguments);
    return new Planned(entry.command(), chosen, arguments, entry.givesTimestamp());
  }

  /** Reads again, for its column, each number that goes straight to one. */
  private static void keepSpelledNumbers(
      Shape shape, PlanCache.Entry plan, List<@Nullable Object> arguments) {
    List<ValueType> columns = null;
    BitSet written = plan.untyped();
    for (int i = written.nextSetBit(0); i >= 0; i = written.nextSetBit(i + 1)) {
      if (shape.arguments().get(i) instanceof Argument.SpelledNumber number) {
        columns = columns == null ? plan.command().signature().parameters() : columns;
        arguments.set(i, number.storedAs(columns.get(i).javaClass()));
      }
    }
  }

  private static List<@Nullable Object> bindExamples(Shape shape, List<@Nullable Object> examples) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Argument argument : shape.arguments()) {
      boolean unknown =
          argument.parameterUses(ValueType.ANY).stream()
              .anyMatch(use -> ArgumentTypes.UNKNOWN.equals(examples.get(use.index())));
      // The columns of INSERT JSON depend on its text, and not only on the type of that.
      unknown |= argument instanceof Argument.JsonRow && argument.parameterCount() > 0;
      values.add(unknown ? ArgumentTypes.UNKNOWN : argument.value(examples));
    }
    return values;
  }
}
