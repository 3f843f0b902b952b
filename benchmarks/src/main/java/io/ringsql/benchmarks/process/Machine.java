package io.ringsql.benchmarks.process;

import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Starts processes and gives them folders. Only their logs outlast this JVM. */
public final class Machine {
  /**
   * A shell script that runs the command, and kills it when standard input ends. This JVM holds the
   * other end of that pipe, so its children end with it even if it is killed.
   */
  private static final String KILL_WITH_PARENT =
      "exec 3<&0; (read -r _ <&3; kill -9 $$) &>/dev/null & exec \"$@\"";

  /** A killed process would otherwise leave its unpacked native libraries behind. */
  private static final String TEMPORARY_FILES_HERE = "-Djava.io.tmpdir=.";

  private static final String JAVA_HOME = System.getProperty("java.home");

  private final Path launcher;
  private final Path scratch;
  private final Path logs;
  private final List<Child> children = new ArrayList<>();

  /** The data goes under the output folder, since the system's may be in memory and never sync. */
  public Machine(Path launcher, Path output) throws IOException {
    this.launcher = launcher.toAbsolutePath();
    logs = Files.createDirectories(output.toAbsolutePath().resolve("logs"));
    scratch = Files.createTempDirectory(output.toAbsolutePath(), "data");
    Runtime.getRuntime().addShutdownHook(new Thread(this::cleanUp));
  }

  public Path newFolder(String name) throws IOException {
    return Files.createTempDirectory(scratch, name);
  }

  /** Starts the {@code ringsql} command as a user would. */
  public Child ringsql(String name, List<String> arguments) throws IOException {
    return start(name, Stream.concat(Stream.of(launcher.toString()), arguments.stream()));
  }

  /** Starts it with this much heap, such as {@code 256m}. */
  public Child ringsql(String name, String heap, List<String> arguments) throws IOException {
    String setHeap = "JAVA_OPTS=\"$JAVA_OPTS -Xmx" + heap + "\" exec \"$@\"";
    return start(
        name,
        Stream.concat(
            Stream.of("bash", "-c", setHeap, name, launcher.toString()), arguments.stream()));
  }

  Child command(String name, List<String> line) throws IOException {
    return start(name, line.stream());
  }

  /** Starts one of the benchmark's own programs, in a JVM with default settings. */
  public Child program(Class<?> main, String... arguments) throws IOException {
    return program(List.of(), main, List.of(arguments));
  }

  public Child program(List<String> jvmOptions, Class<?> main, List<String> arguments)
      throws IOException {
    // DriverManager would load the peers' drivers, and the time would be charged to ours.
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !entry.matches(".*(trino-jdbc|postgresql|duckdb_jdbc).*"))
            .map(entry -> Path.of(entry).toAbsolutePath().toString())
            .collect(joining(File.pathSeparator));
    List<String> line = new ArrayList<>(jvmOptions);
    line.addAll(List.of("-cp", classPath, main.getName()));
    line.addAll(arguments);
    return java(main.getSimpleName(), line);
  }

  Child java(String name, List<String> arguments) throws IOException {
    String java = Path.of(JAVA_HOME, "bin", "java").toString();
    return start(name, Stream.concat(Stream.of(java, TEMPORARY_FILES_HERE), arguments.stream()));
  }

  /** Returns a port that is free on an address, or fails if the wanted one, unless 0, is taken. */
  static int freePort(String address, int wanted) throws IOException {
    try (ServerSocket socket = new ServerSocket(wanted, 1, InetAddress.getByName(address))) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new IOException(
          "Cannot listen on " + address + ":" + wanted + ": " + e.getMessage(), e);
    }
  }

  private synchronized Child start(String name, Stream<String> command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Stream.concat(Stream.of("bash", "-c", KILL_WITH_PARENT, name), command).toList());
    builder.directory(newFolder(name).toFile());
    builder.environment().put("JAVA_HOME", JAVA_HOME);
    builder.environment().merge("JAVA_OPTS", TEMPORARY_FILES_HERE, (set, ours) -> set + " " + ours);
    Child child = new Child(builder, logs.resolve(children.size() + "-" + name + ".log"));
    children.add(child);
    return child;
  }

  public synchronized void stopAll() {
    children.forEach(Child::close);
  }

  private synchronized void cleanUp() {
    stopAll();
    try {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
