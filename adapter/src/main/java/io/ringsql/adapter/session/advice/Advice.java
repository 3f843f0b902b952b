package io.ringsql.adapter.session.advice;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of advice.
 *
 * @param statement null if there is none, and {@code cost} then says why
 * @param queries their places in the list that was given, from 1
 */
record Advice(@Nullable String statement, List<Integer> queries, String cost) {}
