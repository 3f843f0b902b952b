/** Shows an operator a ring: its nodes, which of them hold a key, and each one's metrics. */
@NullMarked
package io.ringsql.server.ring;

import org.jspecify.annotations.NullMarked;
