/** Who is in the ring, and which members hold each token. Everything here is immutable. */
@NullMarked
package io.ringsql.storage.ring.placement;

import org.jspecify.annotations.NullMarked;
