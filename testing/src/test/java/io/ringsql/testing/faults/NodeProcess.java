package io.ringsql.testing.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ringsql.server.command.Main;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** One node's folder, and the process that now runs on it. */
final class NodeProcess {
  private static final int REPAIR_EVERY_SECONDS = 4;
  private static final long PURGE_AFTER_SECONDS = 3 * Client.TIMEOUT.toSeconds();

  /** Ratis reports its elections through this logger. */
  private static final String RAFT_LOG =
      "-Dorg.slf4j.simpleLogger.log.org.apache.ratis.server.RaftServer$Division=info";

  private static final Pattern ELECTED = Pattern.compile("to LEADER at term (\\d+)");

  private final int number;
  private final Path folder;
  private final String hostsOption;
  private NodeProcess seed;
  private volatile Process process;

  NodeProcess(int number, Path runFolder, Network network) throws IOException {
    this.number = number;
    this.folder = Files.createDirectory(runFolder.resolve("node" + number));
    this.hostsOption = network.hostsOption(number, folder);
  }

  int number() {
    return number;
  }

  String address() {
    return Network.address(number);
  }

  /** Starts the node for the first time. Without a seed, it founds a ring. */
  void start(NodeProcess seed) throws IOException {
    this.seed = seed;
    launch();
  }

  /** Starts it on its folder again. It needs its seed only if it had not finished joining. */
  void restart() throws IOException {
    if (hasSaidReady()) {
      seed = null;
    }
    launch();
  }

  private void launch() throws IOException {
    List<String> arguments = new ArrayList<>(List.of("node", "--listen", address()));
    arguments.addAll(List.of("--data", folder.resolve("data").toString(), "--capacity", "16"));
    arguments.addAll(List.of("--repair-every", String.valueOf(REPAIR_EVERY_SECONDS)));
    arguments.addAll(List.of("--purge-after", String.valueOf(PURGE_AFTER_SECONDS)));
    if (seed != null) {
      arguments.addAll(List.of("--join", seed.address()));
    }
    List<String> options =
        List.of(
            hostsOption,
            RAFT_LOG,
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
            "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
            "-Djava.io.tmpdir=" + folder);
    process =
        Jvm.command(options, Main.class, arguments)
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(Redirect.appendTo(log().toFile()))
            .start();
  }

  boolean isRunning() {
    return process != null && process.isAlive();
  }

  /** Says whether the node has said so, and fails if it has ended. */
  boolean isReady() throws IOException {
    if (!isRunning()) {
      throw new AssertionError(this + " ended by itself. See " + log());
    }
    return hasSaidReady();
  }

  private boolean hasSaidReady() throws IOException {
    return Files.readAllLines(folder.resolve("out")).stream().anyMatch(l -> l.startsWith("ready "));
  }

  /** Returns the last Raft term that this node won, or 0. */
  long lastTermLed() throws IOException {
    return ELECTED
        .matcher(Files.readString(log(), ISO_8859_1))
        .results()
        .mapToLong(election -> Long.parseLong(election.group(1)))
        .max()
        .orElse(0);
  }

  /** Returns the first error that RingSQL logged. No fault of a run gives it cause for one. */
  Optional<String> firstError() throws IOException {
    return Files.readAllLines(log(), ISO_8859_1).stream()
        .filter(
            line ->
                line.contains(" ERROR io.ringsql.")
                    || line.startsWith("Exception in thread \"ringsql"))
        .findFirst();
  }

  /** Sends SIGKILL, which ends a stopped process too. */
  void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  void pause() throws IOException, InterruptedException {
    signal("STOP");
  }

  void resume() throws IOException, InterruptedException {
    signal("CONT");
  }

  private void signal(String name) throws IOException, InterruptedException {
    if (isRunning()
        && new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor()
            != 0
        && isRunning()) {
      throw new IOException("Cannot send SIG" + name + " to " + this);
    }
  }

  private Path log() {
    return folder.resolve("log");
  }

  @Override
  public String toString() {
    return "node " + number;
  }
}
