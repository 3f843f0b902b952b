/** A compiled statement, and one execution of it. */
@NullMarked
package io.ringsql.adapter.execute.query;

import org.jspecify.annotations.NullMarked;
