/** Runs of deleted and expired rows, which a store remembers so that reads can pass over them. */
@NullMarked
package io.ringsql.storage.local.dead;

import org.jspecify.annotations.NullMarked;
