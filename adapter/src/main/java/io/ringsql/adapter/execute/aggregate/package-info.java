/** Aggregate functions, and the operator that groups rows for them. */
@NullMarked
package io.ringsql.adapter.execute.aggregate;

import org.jspecify.annotations.NullMarked;
