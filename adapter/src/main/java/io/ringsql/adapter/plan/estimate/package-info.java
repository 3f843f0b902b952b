/** Estimates how many rows each part of a plan gives, from the sizes and samples of tables. */
@NullMarked
package io.ringsql.adapter.plan.estimate;

import org.jspecify.annotations.NullMarked;
