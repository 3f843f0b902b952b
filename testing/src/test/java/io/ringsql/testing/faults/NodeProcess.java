package io.ringsql.testing.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;

/** One node's folder, and the process that now runs on it. */
final class NodeProcess {

  /** Ratis reports its elections through this logger. */
  private static final String RAFT_LOG =
      "-Dorg.slf4j.simpleLogger.log.org.apache.ratis.server.RaftServer$Division=info";

  private static final Pattern ELECTED = Pattern.compile("to LEADER at term (\\d+)");

  private final int number;
  private final Path folder;
  private final String hostsOption;
  private NodeProcess seed;
  private long skewSeconds;
  private volatile Process process;
  private volatile CompletableFuture<String> firstLine;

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
    launch(false);
  }

  /** Starts it on its folder again. It needs its seed only if it had not finished joining. */
  void restart() throws IOException {
    if (hasSaidReady()) {
      seed = null;
    }
    launch(false);
  }

  void rebuild(NodeProcess seed) throws IOException {
    this.seed = seed;
    launch(true);
  }

  private void launch(boolean rebuilds) throws IOException {
    List<String> arguments =
        List.of(
            data().toString(),
            address(),
            seed == null ? "" : seed.address(),
            "" + skewSeconds,
            "" + rebuilds);
    List<String> options =
        List.of(
            hostsOption,
            RAFT_LOG,
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
            "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
            "-Djava.io.tmpdir=" + folder);
    process = Jvm.command(options, FaultyNode.class, arguments).start();
    // The node writes to pipes, which a limit on its files does not stop.
    Process started = process;
    OutputStream log =
        Files.newOutputStream(log(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    Executor newThread = task -> new Thread(task, "pipe").start();
    newThread.execute(() -> drain(started.getErrorStream(), log));
    firstLine =
        CompletableFuture.supplyAsync(
                () -> started.inputReader(UTF_8).lines().findFirst().orElse(""), newThread)
            .exceptionally(killed -> "");
  }

  private static void drain(InputStream pipe, OutputStream log) {
    try (log) {
      pipe.transferTo(log);
    } catch (IOException killed) {
      // Killing a process closes its pipes.
    }
  }

  Path data() {
    return folder.resolve("data");
  }

  /** Sets the machine's clock ahead of the true time, or behind it. A restart keeps that. */
  void setSkew(long seconds) {
    skewSeconds = seconds;
    order("skew " + seconds);
  }

  void setFull(boolean full) {
    order("full " + full);
  }

  /** Makes every write to a file fail, or not. It has no effect where util-linux is missing. */
  void setWritesFail(boolean fail) throws IOException, InterruptedException {
    String limit = fail ? "0" : "unlimited";
    new ProcessBuilder("sh", "-c", "prlimit --pid " + process.pid() + " --fsize=" + limit + ":")
        .start()
        .waitFor();
  }

  private void order(String line) {
    new PrintWriter(process.outputWriter(UTF_8), true).println(line);
  }

  /** Waits until the node is ready or has ended, and returns why it would not start, if so. */
  Optional<String> awaitRefusal() throws Exception {
    Patience.await(this + " to start or refuse", firstLine::isDone);
    if (hasSaidReady()) {
      return Optional.empty();
    }
    process.waitFor();
    return Optional.of(firstLine.join());
  }

  boolean isRunning() {
    return process != null && process.isAlive();
  }

  /** Says whether the node has said so, and fails if it has ended. */
  boolean isReady() {
    if (!isRunning()) {
      throw new AssertionError(this + " ended by itself: " + firstLine.join() + ". See " + log());
    }
    return hasSaidReady();
  }

  private boolean hasSaidReady() {
    return firstLine.getNow("").startsWith("ready ");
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

  /** Returns the first error that RingSQL logged, other than the store's reports on its disk. */
  Optional<String> firstError() throws IOException {
    return Files.readAllLines(log(), ISO_8859_1).stream()
        .filter(
            line ->
                line.contains(" ERROR io.ringsql.")
                    || line.startsWith("Exception in thread \"ringsql"))
        .filter(line -> !line.contains(" io.ringsql.storage.local.disk."))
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
