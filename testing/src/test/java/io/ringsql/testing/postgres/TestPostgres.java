package io.ringsql.testing.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * A PostgreSQL server on loopback, with a new data folder. Its programs are found by {@code
 * pg_config}, or in the folder that {@code -Dpostgres.bin} names.
 */
final class TestPostgres implements AutoCloseable {
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  private final Path programs;
  private final Path folder;
  private final int port;
  private final String password = UUID.randomUUID().toString();

  TestPostgres(Path folder) throws IOException {
    String given = System.getProperty("postgres.bin");
    this.folder = folder;
    this.programs = Path.of(given == null ? run(List.of("pg_config", "--bindir")).strip() : given);
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      this.port = free.getLocalPort();
    }
    Path passwordFile = Files.writeString(folder.resolve("password"), password);
    if (IS_ROOT) {
      run(List.of("chown", "-R", "nobody", folder.toString()));
    }
    program(
        "initdb",
        "--no-sync",
        "--no-locale",
        "-E",
        "UTF8",
        "-U",
        "test",
        "-A",
        "scram-sha-256",
        "--pwfile=" + passwordFile);
    String options =
        "-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
            .formatted(port);
    program("pg_ctl", "start", "--wait", "-l", "log", "-o", options);
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/postgres", "test", password);
  }

  @Override
  public void close() throws IOException {
    program("pg_ctl", "stop", "--wait", "-m", "immediate");
  }

  private void program(String name, String... arguments) throws IOException {
    // PostgreSQL refuses to run as root.
    List<String> command =
        new ArrayList<>(IS_ROOT ? List.of("runuser", "-u", "nobody", "--") : List.of());
    command.addAll(List.of(programs.resolve(name).toString(), "-D", "data"));
    command.addAll(List.of(arguments));
    run(command);
  }

  private String run(List<String> command) throws IOException {
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as("%s: %s", command, output).isZero();
    return output;
  }
}
