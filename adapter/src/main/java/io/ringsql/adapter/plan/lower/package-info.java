/** Lowers optimized algebra to the physical plan. What cannot run is refused here. */
@NullMarked
package io.ringsql.adapter.plan.lower;

import org.jspecify.annotations.NullMarked;
