/**
 * Hinted handoff: writes that a replica missed are kept by their sender, and delivered once it is
 * back. Hints only shorten the time for which replicas differ. No promise rests on them, so they
 * are not synced, and repair makes up for any that are lost.
 */
@NullMarked
package io.ringsql.storage.node.handoff;

import org.jspecify.annotations.NullMarked;
