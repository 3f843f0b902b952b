/** Hash tables of keys, and what is done with the rows whose keys do not fit in memory. */
@NullMarked
package io.ringsql.adapter.execute.hash;

import org.jspecify.annotations.NullMarked;
