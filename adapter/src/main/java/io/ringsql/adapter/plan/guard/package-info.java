/** The guard, which decides whether a statement may read a whole table. */
@NullMarked
package io.ringsql.adapter.plan.guard;

import org.jspecify.annotations.NullMarked;
