/**
 * Makes replicas equal, range by range. The same mechanism copies rows to new replicas in a move,
 * repairs missed writes, and finds the tombstones that all replicas have, which can then be purged.
 */
@NullMarked
package io.ringsql.storage.node.repair;

import org.jspecify.annotations.NullMarked;
