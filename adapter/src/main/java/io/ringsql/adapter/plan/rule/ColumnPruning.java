package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.Dialect;
import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.Probe;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.ViewBarrier;
import io.ringsql.storage.read.Selector;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexPermuteInputsShuttle;
import org.apache.calcite.sql2rel.RelFieldTrimmer;
import org.apache.calcite.util.ImmutableBitSet;

/** Drops the fields that nothing uses, down to the reads. Calcite calls it by reflection. */
public final class ColumnPruning extends RelFieldTrimmer {
  /** Its builder leaves merging projections to {@link MergeProjectsRule}. */
  ColumnPruning(RelOptCluster cluster) {
    super(
        null,
        Dialect.relBuilder()
            .create(cluster, null)
            .transform(config -> config.withBloat(-1).withPruneInputOfAggregate(false)));
  }

  public TrimResult trimFields(
      TableRead read, ImmutableBitSet used, Set<RelDataTypeField> extraFields) {
    List<Selector> selectors = used.asList().stream().map(read.selectors()::get).toList();
    return result(read.withSelectors(selectors), createMapping(used, read.selectors().size()));
  }

  @Override
  public TrimResult trimFields(
      Project project, ImmutableBitSet used, Set<RelDataTypeField> extraFields) {
    ImmutableBitSet.Builder needed = used.rebuild();
    for (int i = 0; i < project.getProjects().size(); i++) {
      if (Dependence.changesSequence(project.getProjects().get(i))) {
        needed.set(i);
      }
    }
    return super.trimFields(project, needed.build(), extraFields);
  }

  public TrimResult trimFields(
      ViewBarrier barrier, ImmutableBitSet used, Set<RelDataTypeField> extraFields) {
    TrimResult input = trimChild(barrier, barrier.getInput(), used, extraFields);
    return result(barrier.copy(barrier.getTraitSet(), List.of(input.left)), input.right);
  }

  public TrimResult trimFields(
      Probe probe, ImmutableBitSet used, Set<RelDataTypeField> extraFields) {
    ImmutableBitSet needed = used.union(RelOptUtil.InputFinder.bits(probe.condition()));
    TrimResult input = trimChild(probe, probe.getInput(), needed, extraFields);
    RexNode condition =
        probe.condition().accept(new RexPermuteInputsShuttle(input.right, input.left));
    return result(probe.with(input.left, condition), input.right);
  }
}
