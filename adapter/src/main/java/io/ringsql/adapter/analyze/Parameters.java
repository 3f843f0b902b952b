package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The types of a statement's parameters: given by its arguments, or else inferred. */
final class Parameters {
  private final List<@Nullable RelDataType> types;
  private final RingTypeFactory typeFactory;
  private final boolean prefersOffsets;

  /**
   * Starts from the types that are given.
   *
   * @param prefersOffsets whether a parameter that is added to or taken from a date or time moves
   *     it
   */
  Parameters(
      List<@Nullable RelDataType> given, RingTypeFactory typeFactory, boolean prefersOffsets) {
    this.types = new ArrayList<>(given);
    this.typeFactory = typeFactory;
    this.prefersOffsets = prefersOffsets;
  }

  boolean prefersOffsets() {
    return prefersOffsets;
  }

  /** Returns null while the type is not known. */
  @Nullable RelDataType known(int index) {
    return index < types.size() ? types.get(index) : null;
  }

  /** Settles a type, unless it is known already. */
  void suggest(int index, RelDataType type) {
    while (types.size() <= index) {
      types.add(null);
    }
    if (types.get(index) == null && Domain.of(type) != Domain.NULL) {
      types.set(index, typeFactory.createTypeWithNullability(type, true));
    }
  }

  /** Returns a parameter's type. With no other clue it is text, which converts to any scalar. */
  RelDataType settle(int index) {
    suggest(index, typeFactory.typeFor(Domain.TEXT, true));
    return requireNonNull(types.get(index));
  }

  List<RelDataType> all() {
    return IntStream.range(0, types.size()).mapToObj(this::settle).toList();
  }
}
