/** RingSQL's own nodes in Calcite's relational algebra. */
@NullMarked
package io.ringsql.adapter.algebra;

import org.jspecify.annotations.NullMarked;
