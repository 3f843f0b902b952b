/**
 * RingSQL's dialect: Calcite's validator and its converter to relational algebra, set up so that
 * they neither compute nor convert a value in any way but ours.
 */
@NullMarked
package io.ringsql.adapter.analyze;

import org.jspecify.annotations.NullMarked;
