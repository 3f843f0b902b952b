/**
 * The physical plan: plain data that says what to run, with every type resolved and nothing of
 * Calcite's.
 */
@NullMarked
package io.ringsql.adapter.plan.physical;

import org.jspecify.annotations.NullMarked;
