package io.ringsql.adapter.parse.statement;

import java.util.List;

/**
 * A column's type as written.
 *
 * @param arguments the types in angle brackets
 * @param sizes its length, or its precision and scale
 */
public record TypeSyntax(String name, List<TypeSyntax> arguments, List<Integer> sizes) {}
