package io.ringsql.adapter.type.function;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects the overloads that make up the library. A name may list synonyms, as in "CEIL CEILING".
 */
final class LibraryBuilder {
  private final Map<String, List<Overload>> overloads = new HashMap<>();
  private final Set<String> volatileNames = new HashSet<>();

  interface Unary<A, R> {
    @Nullable R apply(A first);
  }

  interface Binary<A, B, R> {
    @Nullable R apply(A first, B second);
  }

  interface Ternary<A, B, C, R> {
    @Nullable R apply(A first, B second, C third);
  }

  <A, R> void add(String names, Type<A> a, Type<R> result, Unary<A, R> body) {
    add(
        names,
        List.of(a),
        result,
        (values, execution) -> result.write(body.apply(a.read(values[0], execution))));
  }

  <A, B, R> void add(String names, Type<A> a, Type<B> b, Type<R> result, Binary<A, B, R> body) {
    add(
        names,
        List.of(a, b),
        result,
        (values, execution) ->
            result.write(body.apply(a.read(values[0], execution), b.read(values[1], execution))));
  }

  <A, B, C, R> void add(
      String names, Type<A> a, Type<B> b, Type<C> c, Type<R> result, Ternary<A, B, C, R> body) {
    add(
        names,
        List.of(a, b, c),
        result,
        (values, execution) ->
            result.write(
                body.apply(
                    a.read(values[0], execution),
                    b.read(values[1], execution),
                    c.read(values[2], execution))));
  }

  /** Adds an operator that takes its two operands in either order. */
  <A, B, R> void addCommutative(
      String names, Type<A> a, Type<B> b, Type<R> result, Binary<A, B, R> body) {
    add(names, a, b, result, body);
    add(names, b, a, result, (second, first) -> body.apply(first, second));
  }

  void add(String names, List<Type<?>> parameters, Type<?> result, FixedOverload.Body body) {
    add(
        names,
        new FixedOverload(parameters.stream().map(Type::domain).toList(), result.domain(), body));
  }

  void add(String names, Overload overload) {
    for (String name : split(names)) {
      overloads.computeIfAbsent(name, unused -> new ArrayList<>()).add(overload);
    }
  }

  /** Marks functions that give a new result at each call. */
  void markVolatile(String names) {
    volatileNames.addAll(split(names));
  }

  Map<String, Routine> routines() {
    Map<String, Routine> routines = new HashMap<>();
    overloads.forEach(
        (name, all) -> routines.put(name, new Routine(name, all, !volatileNames.contains(name))));
    return Map.copyOf(routines);
  }

  private static List<String> split(String names) {
    return List.of(names.split(" ", -1));
  }
}
