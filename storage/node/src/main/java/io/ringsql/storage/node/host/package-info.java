/** What a node's logic needs of the process that runs it, so that a simulation can stand in. */
@NullMarked
package io.ringsql.storage.node.host;

import org.jspecify.annotations.NullMarked;
