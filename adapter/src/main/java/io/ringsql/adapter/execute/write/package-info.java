/** Runs INSERT, UPDATE and DELETE, and sends their rows to the store in groups. */
@NullMarked
package io.ringsql.adapter.execute.write;

import org.jspecify.annotations.NullMarked;
