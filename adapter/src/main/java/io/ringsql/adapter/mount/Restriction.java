package io.ringsql.adapter.mount;

import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * A consequence of a condition, in the terms that a store can use. It has no negation, so putting
 * {@link #none} for any part of it gives another consequence.
 */
sealed interface Restriction {
  /** What {@link #remap} is given for a field that has no counterpart. */
  int NO_FIELD = -1;

  /** Compares a field with a value that is constant during one execution. */
  record Comparison(int field, SqlKind operator, RexNode value) implements Restriction {}

  /** A condition on parameters alone, such as {@code ? IS NULL}. */
  record Constant(RexNode condition) implements Restriction {}

  record All(List<Restriction> parts) implements Restriction {}

  record Any(List<Restriction> parts) implements Restriction {}

  /** Returns the restriction that every row passes. */
  static Restriction none() {
    return new All(List.of());
  }

  static Restriction all(Stream<Restriction> terms) {
    List<Restriction> parts =
        terms
            .flatMap(term -> term instanceof All all ? all.parts().stream() : Stream.of(term))
            .distinct()
            .toList();
    return parts.size() == 1 ? parts.get(0) : new All(parts);
  }

  static Restriction any(Stream<Restriction> terms) {
    List<Restriction> parts =
        terms
            .flatMap(term -> term instanceof Any any ? any.parts().stream() : Stream.of(term))
            .toList();
    if (parts.contains(none())) {
      return none();
    }
    return parts.size() == 1 ? parts.get(0) : new Any(parts);
  }

  default Restriction and(Restriction other) {
    return all(Stream.of(this, other));
  }

  /** Restates this for other fields, and forgets the comparisons of those that have none. */
  default Restriction remap(IntUnaryOperator fields) {
    if (this instanceof Comparison comparison) {
      int field = fields.applyAsInt(comparison.field());
      return field == NO_FIELD
          ? none()
          : new Comparison(field, comparison.operator(), comparison.value());
    } else if (this instanceof All all) {
      return all(all.parts().stream().map(part -> part.remap(fields)));
    } else if (this instanceof Any any) {
      return any(any.parts().stream().map(part -> part.remap(fields)));
    }
    return this;
  }

  /** Returns the expressions that an execution must evaluate. */
  default Stream<RexNode> constants() {
    if (this instanceof Comparison comparison) {
      return Stream.of(comparison.value());
    } else if (this instanceof Constant constant) {
      return Stream.of(constant.condition());
    }
    List<Restriction> parts = this instanceof All all ? all.parts() : ((Any) this).parts();
    return parts.stream().flatMap(Restriction::constants);
  }
}
