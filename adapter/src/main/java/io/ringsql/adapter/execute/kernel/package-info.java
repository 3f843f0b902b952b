/**
 * Loops that compute an expression for a whole batch. Each gives what the expression would give row
 * by row.
 */
@NullMarked
package io.ringsql.adapter.execute.kernel;

import org.jspecify.annotations.NullMarked;
