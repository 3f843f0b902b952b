/** A query from its parse tree to a plan that many executions share, and one such execution. */
@NullMarked
package io.ringsql.adapter.plan;

import org.jspecify.annotations.NullMarked;
