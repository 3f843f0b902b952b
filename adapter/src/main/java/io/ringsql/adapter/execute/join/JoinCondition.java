package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.plan.physical.JoinSpec;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.type.runtime.Expression;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A join's condition, split for hashing. Two rows match if their keys are equal and the residual
 * holds. Without an equality every row has the same key, which makes the join a nested loop.
 *
 * @param residual reads the left row's columns followed by the right row's; null if nothing is left
 */
public record JoinCondition(JoinKey leftKey, JoinKey rightKey, @Nullable Expression residual) {
  static JoinCondition compile(JoinSpec spec, Function<Scalar, Expression> compiler) {
    List<Expression> left = new ArrayList<>();
    List<Expression> right = new ArrayList<>();
    BitSet nullMatches = new BitSet();
    for (JoinSpec.KeyPair pair : spec.equalities()) {
      nullMatches.set(left.size(), pair.nullMatches());
      left.add(compiler.apply(pair.left()));
      right.add(compiler.apply(pair.right()));
    }
    Scalar residual = spec.residual();
    return new JoinCondition(
        new JoinKey(left, nullMatches),
        new JoinKey(right, nullMatches),
        residual == null ? null : compiler.apply(residual));
  }
}
