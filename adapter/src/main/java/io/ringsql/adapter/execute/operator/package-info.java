/**
 * Compiles a logical plan into operators. Joins, aggregates and windows have packages of their own,
 * and the other operators are here.
 */
@NullMarked
package io.ringsql.adapter.execute.operator;

import org.jspecify.annotations.NullMarked;
