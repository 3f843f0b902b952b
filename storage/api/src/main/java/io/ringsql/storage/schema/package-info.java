/** Keyspaces and tables as immutable values, and the pure functions that change them. */
@NullMarked
package io.ringsql.storage.schema;

import org.jspecify.annotations.NullMarked;
