package io.ringsql.adapter.execute.subquery;

import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.error.RingSqlException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A subquery's value. It runs again only when the values that it captures change. */
public record SubqueryExpression(
    CorrelatedRows rows, List<Expression> compared, Answer.Reader reader) implements Expression {

  private static final class Latest {
    final MemoryAccount memory;
    @Nullable Object[] captured = NO_ROW;

    /** Other threads read it if the subquery captures nothing. */
    volatile @Nullable Answer answer;

    /** Kept because a batch that fails is tried again, which must not run the subquery again. */
    @Nullable RingSqlException failure;

    Latest(ExpressionContext execution) {
      this.memory = new MemoryAccount(execution.memory());
    }
  }

  @Override
  public @Nullable Object evaluate(@Nullable Object[] row, ExpressionContext context) {
    Latest latest = context.state(this, Latest.class, () -> new Latest(context));
    @Nullable Object[] captured = rows.capture(row, context);
    Answer answer = latest.answer;
    if (answer == null || !Arrays.equals(captured, latest.captured)) {
      // Subqueries occur only in queries, where this is always an Execution.
      Execution execution = (Execution) context.root();
      if (latest.failure != null && Arrays.equals(captured, latest.captured)) {
        throw latest.failure;
      }
      latest.failure = null;
      latest.answer = null;
      if (answer != null) {
        answer.close();
      }
      latest.memory.releaseAll();
      latest.captured = captured;
      try {
        answer = reader.read(rows.given(captured, execution), execution, latest.memory);
      } catch (RingSqlException e) {
        latest.failure = e;
        throw e;
      }
      latest.answer = answer;
    }
    return answer.to(Expression.evaluateAll(compared, row, context));
  }
}
