package io.ringsql.adapter.session;

/**
 * A parameter that is NULL, and yet has a type. A plain null takes its type from its place, so
 * {@code COALESCE(?, 1) / 2} would divide whole numbers.
 *
 * @param example any value of the type
 */
public record TypedNull(Object example) {}
