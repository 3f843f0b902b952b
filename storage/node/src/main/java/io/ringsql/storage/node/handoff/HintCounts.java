package io.ringsql.storage.node.handoff;

/**
 * What a node holds for others.
 *
 * @param pending the missed writes that it has yet to deliver
 * @param bytes the space that they take on disk
 * @param dropped the missed writes, since it started, for which it had no room
 */
public record HintCounts(long pending, long bytes, long dropped) {}
