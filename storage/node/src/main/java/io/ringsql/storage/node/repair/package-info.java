/**
 * Makes replicas equal, range by range: to move rows to new replicas, to mend what some have
 * missed, and to learn which tombstones all of them have, so that those can be purged.
 */
@NullMarked
package io.ringsql.storage.node.repair;

import org.jspecify.annotations.NullMarked;
