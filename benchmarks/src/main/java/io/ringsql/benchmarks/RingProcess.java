package io.ringsql.benchmarks;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.ringsql.server.command.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A one-node ring in a process of its own, with its data in a temporary folder. */
final class RingProcess implements AutoCloseable {
  private static final String ADDRESS = "127.0.0.1:17420";

  private final Path folder;
  private final Process node;

  private RingProcess(Path folder, Process node) {
    this.folder = folder;
    this.node = node;
  }

  static RingProcess start() throws IOException {
    Path folder = Files.createTempDirectory("ringsql-benchmark");
    Process node =
        command("node", "--data", folder.resolve("node").toString(), "--listen", ADDRESS);
    RingProcess ring = new RingProcess(folder, node);
    if (node.inputReader().lines().noneMatch(line -> line.startsWith("ready"))) {
      ring.close();
      throw new IOException("The node did not start");
    }
    return ring;
  }

  /** Starts the {@code ringsql} command in a JVM with default settings. */
  static Process command(String... arguments) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> line =
        new ArrayList<>(
            List.of(java, "-cp", System.getProperty("java.class.path"), Main.class.getName()));
    line.addAll(List.of(arguments));
    return new ProcessBuilder(line).redirectError(ProcessBuilder.Redirect.INHERIT).start();
  }

  String url() {
    return "jdbc:ringsql:ring://" + ADDRESS;
  }

  Path scratchFile() {
    return folder.resolve("flights.csv");
  }

  @Override
  public void close() throws IOException {
    node.destroy();
    node.onExit().join();
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
