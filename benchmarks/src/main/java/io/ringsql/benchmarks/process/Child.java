package io.ringsql.benchmarks.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A process that the benchmark started, whose output goes to a log. */
public final class Child implements AutoCloseable {
  private static final Duration START_TIMEOUT = Duration.ofMinutes(3);
  private static final Duration EXIT_TIMEOUT = Duration.ofMinutes(15);
  private static final long POLL_MILLIS = 100;

  private final long start = System.nanoTime();
  private final Process process;
  private final Path log;

  Child(ProcessBuilder command, Path log) throws IOException {
    this.process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    this.log = log;
  }

  /** Waits until it has printed this text, and returns the rest of that line. */
  public String await(String text) throws IOException, InterruptedException {
    while (true) {
      boolean hopeless = !process.isAlive() || age().compareTo(START_TIMEOUT) > 0;
      String output = new String(Files.readAllBytes(log), UTF_8);
      int found = output.indexOf(text);
      int lineEnd = output.indexOf('\n', found);
      if (found >= 0 && lineEnd >= 0) {
        return output.substring(found + text.length(), lineEnd).strip();
      }
      if (hopeless) {
        throw new IOException("'" + text + "' never came in " + log);
      }
      Thread.sleep(POLL_MILLIS);
    }
  }

  /** Waits until it has succeeded, and returns the time since it was started. */
  public Duration finish() throws IOException, InterruptedException {
    if (!process.waitFor(EXIT_TIMEOUT.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
      close();
      throw new IOException("A process failed: see " + log);
    }
    return age();
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private Duration age() {
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
