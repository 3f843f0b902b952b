/** Joins of two inputs that are each read once. */
@NullMarked
package io.ringsql.adapter.execute.join;

import org.jspecify.annotations.NullMarked;
