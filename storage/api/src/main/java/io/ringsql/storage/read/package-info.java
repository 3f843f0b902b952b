/** A read as a value, and the pages that answer it. */
@NullMarked
package io.ringsql.storage.read;

import org.jspecify.annotations.NullMarked;
