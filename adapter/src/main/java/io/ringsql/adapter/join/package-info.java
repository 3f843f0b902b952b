/** Joins of two inputs that are each read once. */
@NullMarked
package io.ringsql.adapter.join;

import org.jspecify.annotations.NullMarked;
