/** Turns a query into a physical plan. This is the last stage that knows Calcite. */
@NullMarked
package io.ringsql.adapter.plan;

import org.jspecify.annotations.NullMarked;
