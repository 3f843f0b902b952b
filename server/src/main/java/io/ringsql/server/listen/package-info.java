/** What the listeners of all protocols share: a port, its clients' sockets, and room for input. */
@NullMarked
package io.ringsql.server.listen;

import org.jspecify.annotations.NullMarked;
