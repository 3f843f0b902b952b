/** A node's place in its ring: who it is, how it got in, and how it keeps up with the rest. */
@NullMarked
package io.ringsql.storage.node.membership;

import org.jspecify.annotations.NullMarked;
