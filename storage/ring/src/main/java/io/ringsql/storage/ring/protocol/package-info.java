/** The messages that clients and nodes exchange, and their bytes. */
@NullMarked
package io.ringsql.storage.ring.protocol;

import org.jspecify.annotations.NullMarked;
