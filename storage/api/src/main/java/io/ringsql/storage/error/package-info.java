/** The one exception, the SQLStates that it carries, and the limits that every store shares. */
@NullMarked
package io.ringsql.storage.error;

import org.jspecify.annotations.NullMarked;
