package io.ringsql.storage.ring.socket;

/**
 * The memory budgets for one kind of caller. Clients and nodes have separate budgets: a client's
 * request waits for requests between nodes, so it would deadlock if it could take their memory.
 *
 * @param requests for requests that are arriving, waiting or under way
 * @param replies for reads under way, and for replies that their callers have yet to read
 * @param maxMessageBytes the largest request that this heap can process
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

  /** Nodes may send larger messages, since a client's request grows on its way to the replicas. */
  static CallerBudgets forNodes(long heap) {
    return new CallerBudgets(new MemoryBudget(heap / 8), new MemoryBudget(heap / 8), heap / COPIES);
  }

  long costOf(int messageBytes) {
    return Math.max(
        (long) COPIES * messageBytes, Math.max(MIN_COST, requests.limit() / MAX_REQUESTS));
  }
}
