/**
 * Compiles a physical plan into operators. Joins, aggregates and windows have their own packages.
 */
@NullMarked
package io.ringsql.adapter.execute.operator;

import org.jspecify.annotations.NullMarked;
