/** The one time that a ring's nodes and clients use, whatever their machines' clocks say. */
@NullMarked
package io.ringsql.storage.node.clock;

import org.jspecify.annotations.NullMarked;
