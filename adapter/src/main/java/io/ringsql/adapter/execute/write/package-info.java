/** INSERT, UPDATE and DELETE: checking rows, and sending them to the store in groups. */
@NullMarked
package io.ringsql.adapter.execute.write;

import org.jspecify.annotations.NullMarked;
