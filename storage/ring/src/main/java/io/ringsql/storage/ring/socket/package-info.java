/**
 * The transport on TCP, by Netty. A connection starts with TLS if any, a greeting each way and a
 * sign-in, and then carries many requests at once as numbered frames. All its state belongs to one
 * event loop.
 */
@NullMarked
package io.ringsql.storage.ring.socket;

import org.jspecify.annotations.NullMarked;
