/** A small HTTP server for blocking handlers, with bounded sockets, bodies and waiting. */
@NullMarked
package io.ringsql.server.http;

import org.jspecify.annotations.NullMarked;
