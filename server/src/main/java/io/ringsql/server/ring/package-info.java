/** Shows an operator a ring: its nodes, and which of them hold a key. */
@NullMarked
package io.ringsql.server.ring;

import org.jspecify.annotations.NullMarked;
