package io.ringsql.storage.node;

/**
 * What a node has done since it started. A coordinator is itself a replica, and counts as both.
 *
 * @param readsCoordinated pages that clients asked of it
 * @param writesCoordinated batches of mutations that clients sent it
 * @param readsServed reads of its own rows, for data or for a digest
 * @param writesServed writes to its own rows, repairs included
 */
public record RequestCounts(
    long readsCoordinated, long writesCoordinated, long readsServed, long writesServed) {}
