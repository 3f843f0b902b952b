package io.ringsql.adapter.plan.physical;

import io.ringsql.adapter.type.Casts;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.storage.read.Filter.Relation;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An expression over one row. Operands already have the types that their node needs. */
public sealed interface Scalar {
  record Column(int index) implements Scalar {}

  record Constant(@Nullable Object value) implements Scalar {}

  /** An argument of the statement, or a value of an outer query's row. */
  record Variable(int index) implements Scalar {}

  record Field(Scalar row, int index) implements Scalar {}

  record Row(List<String> names, List<Scalar> fields) implements Scalar {}

  /** A {@code safe} conversion returns null instead of failing. */
  record Convert(Scalar input, Domain target, Casts.Converter converter, boolean safe)
      implements Scalar {}

  /**
   * A call of a function, whose {@code body} the library chose for the operands' types. It is
   * {@code repeatable} unless each call may give a new result, or have an effect.
   */
  record Call(
      String name,
      Function<List<Expression>, Expression> body,
      List<Scalar> operands,
      boolean repeatable)
      implements Scalar {}

  /** An expression that is constant during an execution, and so is computed once. */
  record Once(Scalar constant) implements Scalar {}

  record And(List<Scalar> operands) implements Scalar {}

  record Or(List<Scalar> operands) implements Scalar {}

  record Not(Scalar operand) implements Scalar {}

  /** IS NULL, IS TRUE or IS FALSE, or its opposite. */
  record Is(Scalar operand, @Nullable Boolean wanted, boolean negated) implements Scalar {}

  /** The parts are pairs of a condition and a result, and then the result if none holds. */
  record Case(List<Scalar> parts) implements Scalar {}

  /** With {@code nullSafe}, NULL is a value that equals only itself. */
  record Compare(
      Scalar left, Relation relation, Scalar right, Comparator<Object> order, boolean nullSafe)
      implements Scalar {}

  record InArray(Scalar probe, Scalar array) implements Scalar {}

  /** A tuple IN whose list is one constant array per probe. Tuple i is element i of each array. */
  record InColumns(List<Scalar> probes, List<Scalar> arrays) implements Scalar {}

  /** Whether the probes equal one of some constant tuples. */
  record InTuples(List<Scalar> probes, List<List<Scalar>> tuples) implements Scalar {}

  /** A scalar, EXISTS, UNIQUE or IN subquery. Only IN has {@code compared} values. */
  record OfSubquery(Question question, PlanNode.Correlated rows, List<Scalar> compared)
      implements Scalar {
    /** The kind of subquery. */
    public enum Question {
      VALUE,
      EXISTS,
      UNIQUE,
      IN
    }
  }

  /** SOME with a relation other than equality. */
  record Some(Scalar left, Relation relation, PlanNode.Correlated rows, Comparator<Object> order)
      implements Scalar {}
}
