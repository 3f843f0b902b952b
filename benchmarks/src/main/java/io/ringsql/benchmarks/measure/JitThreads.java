package io.ringsql.benchmarks.measure;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What Linux tells, at one moment, of the JIT's threads in this JVM and some others. */
final class JitThreads {
  /** Counts waiting for a core too, since a busy machine gives a busy compiler little. */
  private final Map<Path, Long> runnableNanos = new HashMap<>();

  JitThreads(List<ProcessHandle> others) throws IOException {
    for (ProcessHandle jvm :
        Stream.concat(Stream.of(ProcessHandle.current()), others.stream()).toList()) {
      try (DirectoryStream<Path> threads =
          Files.newDirectoryStream(Path.of("/proc/" + jvm.pid(), "task"))) {
        for (Path thread : threads) {
          read(thread);
        }
      }
    }
  }

  long busyNanosSince(JitThreads earlier) {
    return runnableNanos.entrySet().stream()
        .mapToLong(now -> now.getValue() - earlier.runnableNanos.getOrDefault(now.getKey(), 0L))
        .sum();
  }

  private void read(Path thread) throws IOException {
    try {
      if (Files.readString(thread.resolve("comm")).contains(" CompilerThre")) {
        String[] times = Files.readString(thread.resolve("schedstat")).split(" ", -1);
        runnableNanos.put(thread, Long.parseLong(times[0]) + Long.parseLong(times[1]));
      }
    } catch (IOException e) {
      boolean ended = Files.notExists(thread);
      if (!ended) {
        throw e;
      }
    }
  }
}
