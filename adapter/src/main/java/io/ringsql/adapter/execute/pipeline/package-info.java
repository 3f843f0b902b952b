/** Steps that work on one batch at a time, and so can work on several at once. */
@NullMarked
package io.ringsql.adapter.execute.pipeline;

import org.jspecify.annotations.NullMarked;
