/**
 * PostgreSQL's protocol, version 3.0, in front of a server's sessions.
 *
 * <p>Each socket has an event loop of its own, whose thread also runs the socket's statements. So a
 * short query is answered with no hand-off between threads, and a slow one delays nobody else. That
 * thread may wait for a store, but never for its socket: work goes in bounded steps, which pause
 * while the client is not reading.
 */
@NullMarked
package io.ringsql.server.postgres;

import org.jspecify.annotations.NullMarked;
