package io.ringsql.adapter.plan.summary;

import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.storage.error.RingSqlException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * The questions that a rewrite has asked about its {@link Occasion}, with their answers. The same
 * rewrite serves any other execution that gives the same answers, so new arguments seldom need a
 * new plan.
 */
public final class Premises {
  private record Answer(Predicate<Occasion> question, boolean given) {}

  private final Occasion occasion;
  private final Function<RexNode, Expression> compiler;
  private final List<Answer> answers = new ArrayList<>();

  public Premises(Occasion occasion, Function<RexNode, Expression> compiler) {
    this.occasion = occasion;
    this.compiler = compiler;
  }

  /** Returns a test of whether an occasion answers all the questions so far alike. */
  public Predicate<Occasion> holdOn() {
    List<Answer> all = List.copyOf(answers);
    return other -> all.stream().allMatch(each -> answer(each.question, other) == each.given);
  }

  /** The question is kept, so it must not refer to this object. */
  boolean ask(Predicate<Occasion> question) {
    boolean given = answer(question, occasion);
    answers.add(new Answer(question, given));
    return given;
  }

  Expression compile(RexNode expression) {
    return compiler.apply(expression);
  }

  /** Returns the value of an expression that needs no row. */
  Function<Occasion, @Nullable Object> valueOf(RexNode constant) {
    Expression value = compile(constant);
    return any -> value.evaluate(Expression.NO_ROW, any.values());
  }

  /** What cannot be computed is left for the query itself to fail on, if it gets that far. */
  private static boolean answer(Predicate<Occasion> question, Occasion occasion) {
    try {
      return question.test(occasion);
    } catch (RingSqlException | DateTimeException | ArithmeticException e) {
      occasion.values().cancellation().check();
      return false;
    }
  }
}
