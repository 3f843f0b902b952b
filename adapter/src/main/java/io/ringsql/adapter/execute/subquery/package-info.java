/** Runs subqueries: once if they are not correlated, and otherwise for each outer row. */
@NullMarked
package io.ringsql.adapter.execute.subquery;

import org.jspecify.annotations.NullMarked;
