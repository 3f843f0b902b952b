/** Window functions: ranks, values of other rows, and aggregates over frames. */
@NullMarked
package io.ringsql.adapter.execute.window;

import org.jspecify.annotations.NullMarked;
