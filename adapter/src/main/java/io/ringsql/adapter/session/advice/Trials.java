package io.ringsql.adapter.session.advice;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.ringsql.adapter.analyze.rights.VisibleSchema;
import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.query.QueryRun;
import io.ringsql.adapter.parse.StatementParser;
import io.ringsql.adapter.parse.shape.Argument;
import io.ringsql.adapter.parse.shape.Shape;
import io.ringsql.adapter.parse.statement.Definition;
import io.ringsql.adapter.parse.statement.SavedQuery;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.adapter.plan.ArgumentTypes;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.adapter.plan.advice.Drafter;
import io.ringsql.adapter.plan.advice.SummaryDraft;
import io.ringsql.adapter.plan.summary.Repeatability;
import io.ringsql.adapter.session.command.CreateSummaryCommand;
import io.ringsql.adapter.session.command.DefinitionCommand;
import io.ringsql.adapter.session.command.SchemaCommand;
import io.ringsql.adapter.session.command.SummarizedQuery;
import io.ringsql.adapter.session.history.Verdict;
import io.ringsql.adapter.session.settings.Property;
import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Plans queries for the schema as some remedies would leave it. It changes nothing. */
final class Trials {
  private final Invocation invocation;
  private final Map<List<Remedy>, Schema> schemas = new HashMap<>();
  private final Map<Table, TableSize> sizes = new HashMap<>();

  Trials(Invocation given) {
    // Advice is for the default guard, whatever this connection lets through.
    this.invocation = given.with(given.settings().with(Property.FULL_SCAN, "reject"));
    schemas.put(List.of(), given.store().refreshSchema(given.settings().timeout()));
  }

  Invocation invocation() {
    return invocation;
  }

  TableSize size(Table table) {
    return sizes.computeIfAbsent(
        table, any -> invocation.store().estimateSize(table, invocation.settings().timeout()));
  }

  /**
   * Returns the statements of some remedies. No name in them tells of what the user may not see.
   */
  List<String> statements(List<Remedy> remedies) {
    Schema visible = VisibleSchema.forNames(schemaAfter(List.of()), invocation.settings().rights());
    Set<List<String>> proposed = new HashSet<>();
    List<String> statements = new ArrayList<>();
    for (Remedy remedy : remedies) {
      Keyspace owner = visible.keyspace(remedy.table().keyspace());
      statements.add(
          RemedyText.statement(
              remedy,
              name -> !owner.hasRelation(name) && proposed.add(List.of(owner.name(), name))));
    }
    return statements;
  }

  /** Fails as the statements would. */
  private Schema schemaAfter(List<Remedy> remedies) {
    Schema known = schemas.get(remedies);
    if (known == null) {
      Schema before = schemaAfter(remedies.subList(0, remedies.size() - 1));
      Remedy last = Iterables.getLast(remedies);
      Keyspace owner = before.keyspace(last.table().keyspace());
      String sql = RemedyText.statement(last, name -> !owner.hasRelation(name));
      Protocol protocol = invocation.settings().protocol();
      SqlStatement statement =
          PlanningThread.plan(
              invocation.cancellation(),
              () -> StatementParser.parse(Shape.of(sql, protocol).text(), protocol));
      known =
          statement instanceof Definition definition
              ? new SchemaCommand(definition, null).imagine(before, invocation.zone())
              : new CreateSummaryCommand((SavedQuery.AsSummary) statement, null)
                  .imagine(before, invocation.withArguments(List.of()).allowingScans());
      schemas.put(List.copyOf(remedies), known);
    }
    return known;
  }

  /** Returns the reads that the guard would still reject. */
  List<QueryRun.PlannedRead> scans(AdvisedQuery query, List<Remedy> remedies) {
    Invocation run = invocationOf(query);
    Command select =
        planned(
            query,
            remedies,
            queries -> {
              if (!queries.rights().readsAll()
                  && !queries.plan(syntax(query)).isOpenTo(queries.rights())) {
                throw SqlState.NOT_PERMITTED.error(
                    "Advice needs the right to read all that is behind the query's views");
              }
              return SummarizedQuery.plan(syntax(query), queries);
            });
    return new QueryRun(SummarizedQuery.planOf(select, run), run, false)
        .plannedReads().stream().filter(read -> read.verdict() != Verdict.PASSED).toList();
  }

  /** Returns the summaries that might answer a query in place of a table. */
  List<SummaryDraft> drafts(AdvisedQuery query, Table table, List<Remedy> remedies) {
    return planned(
        query,
        remedies,
        queries ->
            Drafter.draftsFor(
                queries.analyze(syntax(query)).root().project(),
                table,
                constant -> literal(constant, query, queries)));
  }

  /**
   * Returns a summary of the whole query, unless it has parameters or gives each row of a table.
   */
  Optional<Remedy> storedResult(AdvisedQuery query, Table table) {
    return query.shape().parameterCount() > 0
        ? Optional.empty()
        : planned(
                query,
                List.of(),
                queries -> WholeQuery.of(query.text(), queries, invocation.zone()))
            .map(whole -> new Remedy.StoredResult(table, whole));
  }

  /** Gives each parameter of a query a value of its type, by which the guard can judge it. */
  AdvisedQuery withSampleValues(
      int number, String sql, Protocol protocol, @Nullable String keyspace) {
    Shape shape = Shape.verbatim(sql, protocol);
    List<@Nullable Object> unknown =
        Collections.nCopies(shape.arguments().size(), ArgumentTypes.UNKNOWN);
    AdvisedQuery open = new AdvisedQuery(number, sql, shape, protocol, keyspace, unknown);
    List<RelDataType> types =
        planned(open, List.of(), queries -> queries.analyze(syntax(open))).parameterTypes();
    List<@Nullable Object> samples = Arrays.asList(new @Nullable Object[shape.parameterCount()]);
    for (int i = 0; i < types.size(); i++) {
      int index = ((Argument.Parameter) shape.arguments().get(i)).index();
      // A place that says nothing of a repeated parameter's type takes it as text.
      if (samples.get(index) == null || samples.get(index) instanceof String) {
        samples.set(index, sample(types.get(i)));
      }
    }
    return AdvisedQuery.ofWritten(number, sql, protocol, keyspace, samples);
  }

  private Object sample(RelDataType type) {
    Domain domain = Domain.of(type);
    if (domain == Domain.LIST) {
      return List.of(sample(requireNonNull(type.getComponentType())));
    }
    String text =
        switch (domain) {
          case DATE, TIMESTAMP, TIMESTAMPTZ -> "2001-01-01";
          case TIME -> "00:00";
          case INTERVAL -> "1 day";
          case UUID, TIMEUUID -> "00000000-0000-1000-8000-000000000000";
          case INET -> "127.0.0.1";
          default -> "1";
        };
    return Conversions.convert(text, domain.javaClass(), invocation.zone());
  }

  private Optional<String> literal(RexNode constant, AdvisedQuery query, QueryPlanner queries) {
    if (query.hasParameterIn(constant)
        || !Repeatability.holdsFor(constant)
        || Domain.of(constant.getType()) == Domain.SYMBOL) {
      return Optional.empty();
    }
    ExpressionContext values =
        new ExpressionContext(
            query.arguments().toArray(),
            new ExpressionContext.Environment(
                Instant.now(), invocation.zone(), query.keyspace(), null),
            invocation.memory(),
            invocation.cancellation());
    Object value = queries.compile(constant).evaluate(Expression.NO_ROW, values);
    return Optional.of(ValueText.literal(value, invocation.zone()));
  }

  private <T> T planned(
      AdvisedQuery query, List<Remedy> remedies, Function<QueryPlanner, T> planning) {
    return DefinitionCommand.planned(
        schemaAfter(remedies), query.keyspace(), invocationOf(query), planning);
  }

  private Invocation invocationOf(AdvisedQuery query) {
    return invocation
        .with(invocation.settings().with(query.protocol()))
        .withArguments(query.arguments());
  }

  private static SqlNode syntax(AdvisedQuery query) {
    return StatementParser.parseQuery(query.shape().text());
  }
}
