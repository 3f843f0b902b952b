/** Temporary files for the rows that do not fit in memory, and the rule for when to use them. */
@NullMarked
package io.ringsql.adapter.execute.spill;

import org.jspecify.annotations.NullMarked;
