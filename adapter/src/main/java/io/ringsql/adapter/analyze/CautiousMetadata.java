package io.ringsql.adapter.analyze;

import com.google.common.collect.ImmutableList;
import java.util.Set;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Keeps Calcite from drawing conclusions about a plan by comparing values in its own way. */
final class CautiousMetadata extends RelMetadataQuery {
  /** Calcite simplifies the predicates that it pulls up. */
  @Override
  public RelOptPredicateList getPulledUpPredicates(RelNode rel) {
    return RelOptPredicateList.EMPTY;
  }

  /** No rule relies on an input's order, and asking would start Calcite's Java compiler. */
  @Override
  public ImmutableList<RelCollation> collations(RelNode rel) {
    return ImmutableList.of();
  }

  /** To Calcite, the literals 1.0 and 1.00 are different values. */
  @Override
  public @Nullable Boolean areColumnsUnique(
      RelNode rel, ImmutableBitSet columns, boolean ignoreNulls) {
    return rel instanceof Values ? null : super.areColumnsUnique(rel, columns, ignoreNulls);
  }

  @Override
  public @Nullable Set<ImmutableBitSet> getUniqueKeys(RelNode rel, boolean ignoreNulls) {
    return rel instanceof Values ? null : super.getUniqueKeys(rel, ignoreNulls);
  }
}
