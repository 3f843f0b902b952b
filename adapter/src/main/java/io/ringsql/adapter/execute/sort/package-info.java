/** A stable sort of batches, in memory or through temporary files. */
@NullMarked
package io.ringsql.adapter.execute.sort;

import org.jspecify.annotations.NullMarked;
