/**
 * How a table will be read. A condition is analysed once for each plan, and gives keys, slices and
 * a filter for each execution, because these depend on its arguments.
 */
@NullMarked
package io.ringsql.adapter.plan.access;

import org.jspecify.annotations.NullMarked;
