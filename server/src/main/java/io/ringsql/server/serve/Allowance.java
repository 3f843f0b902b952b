package io.ringsql.server.serve;

import com.google.common.primitives.Ints;
import io.ringsql.adapter.execute.MemoryPool;
import java.util.function.ObjIntConsumer;

/**
 * What one holder may have of the server. A connection's share lies within its process's, and that
 * within its host's, so that each leaves something to its neighbours.
 */
record Allowance(Quota connections, Quota cursors, Quota sqlText, MemoryPool memory) {
  /** A prepared statement keeps its text, its shape and its literals. */
  private static final int HEAP_PER_SQL_CHARACTER = 48;

  static Allowance ofServer(Caps caps, ObjIntConsumer<Quota> makeRoom) {
    long characters = Runtime.getRuntime().maxMemory() / HEAP_PER_SQL_CHARACTER;
    return new Allowance(
        new Quota(caps.connections(), "connections", makeRoom),
        new Quota(caps.cursors(), "open results", makeRoom),
        new Quota(Ints.saturatedCast(characters), "characters of SQL in open statements", makeRoom),
        MemoryPool.PROCESS);
  }

  Allowance forHost() {
    return part(16, "This host", memoryPart(16, "one host's share of the server"));
  }

  Allowance forProcess() {
    return part(8, "This client", memoryPart(8, "one client's share of the server"));
  }

  /** One query may use all the memory that its process may. */
  Allowance forConnection() {
    return part(4, "This connection", memory);
  }

  private Allowance part(int leavesOneIn, String holder, MemoryPool itsMemory) {
    return new Allowance(
        new Quota(connections, leavesOneIn, holder),
        new Quota(cursors, leavesOneIn, holder),
        new Quota(sqlText, leavesOneIn, holder),
        itsMemory);
  }

  private MemoryPool memoryPart(int leavesOneIn, String name) {
    long all = MemoryPool.PROCESS.capacity();
    return memory.part(all - all / leavesOneIn, name);
  }
}
