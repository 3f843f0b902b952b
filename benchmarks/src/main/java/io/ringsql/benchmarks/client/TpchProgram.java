package io.ringsql.benchmarks.client;

import io.ringsql.benchmarks.tpch.Changes;
import io.ringsql.benchmarks.tpch.Pass;
import io.ringsql.benchmarks.tpch.TpchFiles;
import io.ringsql.benchmarks.tpch.TpchQuery;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * A program that runs TPC-H's queries once, waits for the store's background work, and runs them
 * again. Its arguments are a URL, a file for the {@link Log}, the number of later passes and,
 * optionally, a folder of {@link TpchFiles} whose changes it applies just before those.
 */
public final class TpchProgram {
  private static final Duration IDLE_INTERVAL = Duration.ofSeconds(2);
  private static final double IDLE_SHARE = 0.1;
  private static final Duration MAX_WAIT = Duration.ofMinutes(2);

  /** What the program saw. {@code opening} is the time that it took to connect. */
  public record Log(Duration opening, Pass first, List<Pass> later) implements Serializable {
    public static Log read(Path file) throws IOException, ClassNotFoundException {
      try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(file))) {
        return (Log) in.readObject();
      }
    }

    /** Returns the seconds from starting to connect until the first query's last row. */
    public double untilFirstAnswer() {
      return opening.toNanos() / 1e9 + first.seconds().get(0);
    }
  }

  private TpchProgram() {}

  public static void main(String[] arguments) throws Exception {
    List<TpchQuery> queries = TpchQuery.all();
    long start = System.nanoTime();
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        ObjectOutputStream out =
            new ObjectOutputStream(Files.newOutputStream(Path.of(arguments[1])))) {
      Duration opening = Duration.ofNanos(System.nanoTime() - start);
      Pass first = Pass.run(connection, queries);
      awaitIdle();
      if (arguments.length > 3) {
        Changes.applyByKey(new TpchFiles(Path.of(arguments[3])), connection);
      }
      int passes = Integer.parseInt(arguments[2]);
      out.writeObject(new Log(opening, first, Pass.repeat(passes, connection, queries)));
    }
  }

  private static void awaitIdle() throws InterruptedException {
    Instant deadline = Instant.now().plus(MAX_WAIT);
    Duration used;
    do {
      Duration before = processorTime();
      Thread.sleep(IDLE_INTERVAL.toMillis());
      used = processorTime().minus(before);
    } while (used.toNanos() > IDLE_SHARE * IDLE_INTERVAL.toNanos()
        && Instant.now().isBefore(deadline));
  }

  private static Duration processorTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
