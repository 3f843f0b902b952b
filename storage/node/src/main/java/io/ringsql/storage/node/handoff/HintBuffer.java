package io.ringsql.storage.node.handoff;

import io.ringsql.storage.ring.protocol.Request;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Missed writes on their way from any thread to the disk, in bounded memory. Thread-safe. */
final class HintBuffer {
  private static final long MAX_BYTES = 64 << 20;

  /** About what a write's objects take beside its entries. */
  private static final int OVERHEAD_BYTES = 128;

  /** Writes by the id of the member that missed them, and the number that found no room. */
  record Contents(Map<UUID, List<Request.ReplicaWrite>> writes, long refused) {}

  private Map<UUID, List<Request.ReplicaWrite>> writes = new LinkedHashMap<>();
  private long bytes;
  private long refused;

  /** Returns whether this is the first write since the buffer was emptied. */
  synchronized boolean add(UUID target, Request.ReplicaWrite write) {
    boolean first = bytes == 0;
    if (bytes < MAX_BYTES) {
      writes.computeIfAbsent(target, id -> new ArrayList<>()).add(write);
      bytes += write.entries().length + OVERHEAD_BYTES;
    } else {
      refused++;
    }
    return first;
  }

  synchronized Contents takeAll() {
    Contents contents = new Contents(writes, refused);
    writes = new LinkedHashMap<>();
    bytes = 0;
    refused = 0;
    return contents;
  }
}
