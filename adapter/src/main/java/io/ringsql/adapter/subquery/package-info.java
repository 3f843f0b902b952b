/** Runs subqueries: once if they are not correlated, and otherwise for each outer row. */
@NullMarked
package io.ringsql.adapter.subquery;

import org.jspecify.annotations.NullMarked;
