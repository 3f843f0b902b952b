package io.ringsql.testing.command;

import static io.ringsql.storage.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.server.command.Main;
import io.ringsql.storage.node.TestRing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the command in processes of its own, and ends those that are left. */
final class Commands implements AutoCloseable {
  private final Path folder;
  private final Map<String, String> environment;
  private final List<Process> processes = new ArrayList<>();

  /** A process, and the files that take what it prints. */
  record Started(Process process, Path out, Path err) {
    /** Waits for a node to take requests. */
    Started ready() {
      await(
          () -> {
            boolean ready = Files.readString(out).startsWith("ready ");
            assertThat(ready || process.isAlive()).as(Files.readString(err)).isTrue();
            return ready;
          });
      return this;
    }
  }

  Commands(Path folder) {
    this(folder, Map.of());
  }

  Commands(Path folder, Map<String, String> environment) {
    this.folder = folder;
    this.environment = environment;
  }

  Path temporaryFolder() throws IOException {
    return Files.createDirectories(folder.resolve("tmp"));
  }

  Started start(String... args) throws IOException {
    return startWithHeap("384m", args);
  }

  Started startWithHeap(String heap, String... args) throws IOException {
    return start(List.of("-Xmx" + heap), Main.class, args);
  }

  Started startInZone(String zone, Class<?> main, String... args) throws IOException {
    return start(List.of("-Xmx384m", "-Duser.timezone=" + zone), main, args);
  }

  private Started start(List<String> options, Class<?> main, String... args) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    // These processes are short-lived, so the optimizing compiler would only slow them.
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(options);
    command.add("-Djava.io.tmpdir=" + temporaryFolder());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(args));
    Path out = folder.resolve(processes.size() + ".out");
    Path err = folder.resolve(processes.size() + ".err");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
    builder.environment().putAll(environment);
    Process process = builder.start();
    processes.add(process);
    process.getOutputStream().close();
    return new Started(process, out, err);
  }

  /** Returns loopback addresses whose ports, and the Raft ports after them, are free. */
  static List<String> freeAddresses(int count) {
    return Stream.generate(TestRing::freeAddress).limit(count).toList();
  }

  @Override
  public void close() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
  }
}
