package io.ringsql.benchmarks.process;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A PostgreSQL server on loopback, from the programs that {@code pg_config} points to. */
public final class Postgres implements AutoCloseable {
  /** PostgreSQL refuses to run as root. */
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  private final Machine machine;
  private final Path programs;
  private final Path folder;
  private final int port;

  public Postgres(Machine machine) throws IOException, InterruptedException {
    this.machine = machine;
    programs = Path.of(machine.command("pg_config", List.of("pg_config", "--bindir")).await(""));
    port = Machine.freePort(Servers.LOOPBACK, 0);
    // Another user may not be able to enter the benchmark's own folder.
    folder = Files.createTempDirectory("postgres");
    if (IS_ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    start("initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-U", "bench", "-A", "trust")
        .finish();
    start(
            "postgres",
            "--port=" + port,
            "--listen_addresses=" + Servers.LOOPBACK,
            "--unix_socket_directories=",
            "--shared_buffers=1GB")
        .await("ready to accept connections");
  }

  public String url() {
    return "jdbc:postgresql://%s:%s/postgres?user=bench".formatted(Servers.LOOPBACK, port);
  }

  private Child start(String program, String... arguments) throws IOException {
    List<String> line =
        new ArrayList<>(
            IS_ROOT ? List.of("setpriv", "--reuid=nobody", "--clear-groups") : List.of());
    line.addAll(List.of(programs.resolve(program).toString(), "-D", folder.toString()));
    line.addAll(List.of(arguments));
    return machine.command(program, line);
  }

  @Override
  public void close() throws IOException {
    try {
      start("pg_ctl", "stop", "--wait", "--mode=immediate").finish();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
