/** A storage node: its configuration, its start and stop, and the routing of its requests. */
@NullMarked
package io.ringsql.storage.node;

import org.jspecify.annotations.NullMarked;
