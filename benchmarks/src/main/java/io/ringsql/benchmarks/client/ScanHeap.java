package io.ringsql.benchmarks.client;

import io.ringsql.benchmarks.data.Tables;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;

/** A program that reads every flight, and prints the most heap that it found alive on the way. */
public final class ScanHeap {
  /** Comes before the number of bytes. */
  public static final String LABEL = "Live heap: ";

  private static final int SAMPLES = 10;

  private ScanHeap() {}

  /** The arguments are a URL, and the number of flights that it must have. */
  public static void main(String[] arguments) throws SQLException {
    long expected = Long.parseLong(arguments[1]);
    long rowsPerSample = Math.max(1, expected / SAMPLES);
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    long rows = 0;
    long most = 0;
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        Statement statement = connection.createStatement();
        ResultSet flights =
            statement.executeQuery("SELECT /*+ FULL_SCAN */ * FROM " + Tables.FLIGHTS)) {
      while (flights.next()) {
        if (++rows % rowsPerSample == 0) {
          memory.gc();
          most = Math.max(most, liveBytes());
        }
      }
    }
    if (rows != expected) {
      throw new IllegalStateException("Read " + rows + " flights, and not " + expected);
    }
    System.out.println(LABEL + most);
  }

  /** As the collection left it, without what other threads have allocated since. */
  private static long liveBytes() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .map(MemoryPoolMXBean::getCollectionUsage)
        .filter(Objects::nonNull)
        .mapToLong(MemoryUsage::getUsed)
        .sum();
  }
}
