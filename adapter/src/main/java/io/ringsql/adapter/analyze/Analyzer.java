package io.ringsql.adapter.analyze;

import io.ringsql.adapter.analyze.pgcatalog.PgObjects;
import io.ringsql.adapter.parse.syntax.PostgresSyntax;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.jspecify.annotations.Nullable;

/** Validates one query and converts it to relational algebra. */
public final class Analyzer {
  private final RingTypeFactory types;
  private final CalciteCatalogReader catalog;

  public Analyzer(RingTypeFactory types, CalciteSchema root, List<String> defaultSchemaPath) {
    this.types = types;
    this.catalog = new NameSearch(root, defaultSchemaPath, types);
  }

  /** Looks for an unqualified table in the keyspace in use, and in PostgreSQL's catalog before. */
  private static final class NameSearch extends CalciteCatalogReader {
    NameSearch(CalciteSchema root, List<String> keyspace, RingTypeFactory types) {
      super(
          root,
          SqlNameMatchers.withCaseSensitive(true),
          types.isPostgres()
              ? List.of(List.of(PgObjects.CATALOG_KEYSPACE), keyspace, List.of())
              : List.of(keyspace, List.of()),
          types,
          CalciteConnectionConfig.DEFAULT);
    }
  }

  /**
   * Analyzes a query, which is left as it is.
   *
   * @param parameterTypes by index: the type NULL for a null argument, or null to infer the type
   */
  public Analysis analyze(SqlNode query, List<@Nullable RelDataType> parameterTypes) {
    try {
      return analyze(query, new Parameters(parameterTypes, types, false));
    } catch (RingSqlException e) {
      if (e.state() != SqlState.TYPE_MISMATCH) {
        throw e;
      }
      // As in PostgreSQL, NOW() - ? is first read as the difference of two timestamps.
      try {
        return analyze(query, new Parameters(parameterTypes, types, true));
      } catch (RingSqlException alsoWithOffsets) {
        e.addSuppressed(alsoWithOffsets);
        throw e;
      }
    }
  }

  /** Analyzes the query of a new view, and tells {@code references} what its text refers to. */
  public Analysis analyze(SqlNode query, QueryReferences references) {
    return analyze(
        query,
        new Parameters(List.of(), types, false),
        cluster(new RingRexBuilder(types, references)));
  }

  /**
   * Analyzes a query without parameters, as a part of the plan that is built in {@code cluster}.
   */
  public Analysis analyzeIn(RelOptCluster cluster, SqlNode query) {
    return ((RingRexBuilder) cluster.getRexBuilder())
        .withoutReferences(() -> analyze(query, new Parameters(List.of(), types, false), cluster));
  }

  private Analysis analyze(SqlNode query, Parameters parameters) {
    return analyze(query, parameters, cluster(new RingRexBuilder(types)));
  }

  private Analysis analyze(SqlNode query, Parameters parameters, RelOptCluster cluster) {
    try {
      RingRexBuilder rexBuilder = (RingRexBuilder) cluster.getRexBuilder();
      Normalizer normalizer = new Normalizer(types, parameters, query);
      QueryReferences references = rexBuilder.references();
      RingValidator validator =
          references == null
              ? new RingValidator(catalog, rexBuilder, parameters)
              : new ViewValidator(catalog, rexBuilder, parameters, references);
      SqlNode validated = validator.validate(normalizer.normalize(query));
      RelRoot root =
          new RingConverter(validator, catalog, cluster, parameters)
              .convertQuery(validated, false, true);
      root = root.withRel(new JsonMatching(rexBuilder).rewrite(root.rel));
      RelDataType rowType =
          types.createStructType(
              RelOptUtil.getFieldTypeList(root.validatedRowType),
              Labels.of(
                  validator,
                  validated,
                  root.validatedRowType.getFieldNames(),
                  normalizer.writtenAliases()));
      return withoutNoColumn(
          new Analysis(root, rowType, validator.getFieldOrigins(validated), parameters.all()));
    } catch (RuntimeException | AssertionError e) {
      throw Errors.translate(e);
    }
  }

  /** Leaves out the column that stands in where a SELECT lists none. */
  private Analysis withoutNoColumn(Analysis whole) {
    List<RelDataTypeField> fields = whole.rowType().getFieldList();
    List<Integer> kept =
        IntStream.range(0, fields.size())
            .filter(i -> !fields.get(i).getName().equals(PostgresSyntax.NO_COLUMN))
            .boxed()
            .toList();
    if (kept.size() == fields.size()) {
      return whole;
    }
    RelDataType rowType = types.createStructType(kept.stream().map(fields::get).toList());
    List<@Nullable List<String>> origins = new ArrayList<>();
    kept.forEach(place -> origins.add(whole.fieldOrigins().get(place)));
    // A plan needs a column, even if the result shows none.
    RelNode rows =
        RelOptUtil.createProject(whole.root().project(), kept.isEmpty() ? List.of(0) : kept);
    return new Analysis(
        RelRoot.of(rows, whole.root().kind), rowType, origins, whole.parameterTypes());
  }

  static RelOptCluster cluster(RexBuilder rexBuilder) {
    HepPlanner planner = new HepPlanner(HepProgram.builder().build());
    // With no executor set, Calcite would fold constants with its own.
    planner.setExecutor((builder, constants, reduced) -> reduced.addAll(constants));
    RelOptCluster cluster = RelOptCluster.create(planner, rexBuilder);
    cluster.setMetadataQuerySupplier(CautiousMetadata::new);
    return cluster;
  }
}
