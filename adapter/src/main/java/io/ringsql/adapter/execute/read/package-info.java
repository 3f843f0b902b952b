/** The operator that reads a stored table, and how much of it a query wants. */
@NullMarked
package io.ringsql.adapter.execute.read;

import org.jspecify.annotations.NullMarked;
