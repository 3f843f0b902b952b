/**
 * The transport on TCP, by Netty. A connection starts with a greeting each way, and then carries
 * many requests at once as numbered frames. All its state belongs to one event loop.
 */
@NullMarked
package io.ringsql.storage.ring.socket;

import org.jspecify.annotations.NullMarked;
