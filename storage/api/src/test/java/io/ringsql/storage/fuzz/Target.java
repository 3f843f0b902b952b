package io.ringsql.storage.fuzz;

import com.sun.management.ThreadMXBean;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.lang.management.ManagementFactory;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;

/** A decoder, and some bytes that it accepts. */
public record Target(String name, Consumer<byte[]> decoder, List<byte[]> samples) {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  // Room for an exception, and for the objects that real contents turn into.
  private static final int BASE_BYTES = 128 << 10;
  private static final int BYTES_PER_BYTE = 500;

  /** Fails if the decoder throws anything but a RingSQL error, or allocates out of proportion. */
  void check(byte[] bytes) {
    check(bytes, 1);
  }

  /** Checks with some times the usual allowance. */
  void check(byte[] bytes, int slack) {
    long allowed = slack * (BASE_BYTES + (long) BYTES_PER_BYTE * bytes.length);
    long firstTry = allocatedBy(bytes);
    // That may also have loaded classes.
    if (firstTry > allowed && allocatedBy(bytes) > allowed) {
      throw new AssertionError(describe("allocated over " + allowed + " bytes", bytes));
    }
  }

  private long allocatedBy(byte[] bytes) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    try {
      decoder.accept(bytes);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      if (!(e instanceof RingSqlException known) || known.state() == SqlState.INTERNAL) {
        throw new AssertionError(describe("threw " + e, bytes), e);
      }
    }
    return THREADS.getCurrentThreadAllocatedBytes() - before;
  }

  private String describe(String fault, byte[] bytes) {
    return name + " " + fault + " on " + HexFormat.of().formatHex(bytes);
  }
}
