/** What operators need in order to hold rows: counted memory, hash keys and orders. */
@NullMarked
package io.ringsql.adapter.execute.buffer;

import org.jspecify.annotations.NullMarked;
