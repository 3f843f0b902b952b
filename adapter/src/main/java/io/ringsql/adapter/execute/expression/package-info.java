/** Compiles a plan's expressions into trees that evaluate RingSQL's values. */
@NullMarked
package io.ringsql.adapter.execute.expression;

import org.jspecify.annotations.NullMarked;
