/** RingSQL's own nodes in Calcite's relational algebra. */
@NullMarked
package io.ringsql.adapter.analyze.algebra;

import org.jspecify.annotations.NullMarked;
