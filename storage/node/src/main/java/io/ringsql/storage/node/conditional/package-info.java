/** Conditional writes, which the Raft leader decides one at a time in each partition. */
@NullMarked
package io.ringsql.storage.node.conditional;

import org.jspecify.annotations.NullMarked;
