/** Saves what can be read of a damaged data folder into a new one, and tells what was lost. */
@NullMarked
package io.ringsql.storage.local.salvage;

import org.jspecify.annotations.NullMarked;
