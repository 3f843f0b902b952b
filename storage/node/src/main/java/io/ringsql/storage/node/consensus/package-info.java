/** Changes to the ring's metadata, put in one order by Raft. Rows never pass through here. */
@NullMarked
package io.ringsql.storage.node.consensus;

import org.jspecify.annotations.NullMarked;
