/**
 * Reads and writes across replicas. Nothing here knows of sockets or Raft: the transport, the clock
 * and the executors are passed in.
 */
@NullMarked
package io.ringsql.storage.node.replication;

import org.jspecify.annotations.NullMarked;
