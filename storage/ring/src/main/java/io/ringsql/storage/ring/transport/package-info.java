/** Asking nodes, one or several, whatever carries the messages. */
@NullMarked
package io.ringsql.storage.ring.transport;

import org.jspecify.annotations.NullMarked;
