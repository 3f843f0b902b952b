package io.ringsql.storage.ring.socket;

/**
 * The memory for one kind of caller. Clients and nodes have a lane each, since a client's request
 * waits for requests between nodes, and must not hold the room that those need.
 *
 * @param requests for requests that are arriving, waiting or under way
 * @param replies for reads under way, and for replies that their callers have yet to read
 * @param maxMessageBytes the most bytes that this heap can work on as one request
 */
record CallerBudgets(MemoryBudget requests, MemoryBudget replies, long maxMessageBytes) {
  /** A page of about 1 MiB exists as stored rows, as values and as a message. */
  static final long PAGE_COST = 3 << 20;

  /** A write is decoded, turned into entries, and encoded again for each replica. */
  private static final int COPIES = 6;

  private static final long MIN_COST = 16 << 10;

  /** However large the heap, more than this would only wait in the workers' queue. */
  private static final int MAX_REQUESTS = 8192;

  static CallerBudgets forClients(long heap) {
    return new CallerBudgets(
        new MemoryBudget(heap / 8), new MemoryBudget(heap / 4), heap / 2 / COPIES);
  }

  /** What a client's request grows into on its way to the replicas must fit too. */
  static CallerBudgets forNodes(long heap) {
    return new CallerBudgets(new MemoryBudget(heap / 8), new MemoryBudget(heap / 8), heap / COPIES);
  }

  long costOf(int messageBytes) {
    return Math.max(
        (long) COPIES * messageBytes, Math.max(MIN_COST, requests.limit() / MAX_REQUESTS));
  }
}
