package io.ringsql.storage.cassandra;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One Cassandra server in a JVM of its own, on the class path that the build wrote down. */
final class CassandraProcess {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /** The first six make a small JVM that starts fast. The rest skip waits and disk syncs. */
  private static final String OPTIONS =
      """
      -Xms512m -Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xss512k
      -Dcassandra-foreground=yes
      -Dcassandra.skip_wait_for_gossip_to_settle=0
      -Dcassandra.ring_delay_ms=1000
      -Dcassandra.superuser_setup_delay_ms=0
      -Dcassandra.auth_bcrypt_gensalt_log2_rounds=4
      -Dcassandra.unsafesystem=true
      -Dcassandra.test.flush_local_schema_changes=false
      """;

  private static final String OPENED_PACKAGES =
      """
      java.base/java.io java.base/java.lang java.base/java.lang.module java.base/java.lang.reflect
      java.base/java.math java.base/java.nio.charset
      java.base/java.net java.base/java.nio java.base/java.util java.base/java.util.concurrent
      java.base/java.util.concurrent.atomic java.base/jdk.internal.loader
      java.base/jdk.internal.math java.base/jdk.internal.misc java.base/jdk.internal.module
      java.base/jdk.internal.ref java.base/jdk.internal.reflect java.base/sun.nio.ch
      java.management.rmi/com.sun.jmx.remote.internal.rmi java.rmi/sun.rmi.registry
      java.rmi/sun.rmi.server java.sql/java.sql jdk.management/com.sun.management.internal
      """;

  private static final String LOGGING =
      """
      <configuration>
        <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
          <encoder><pattern>%date %level %message%n</pattern></encoder>
        </appender>
        <root level="INFO"><appender-ref ref="console"/></root>
      </configuration>
      """;

  private final Process process;
  private final Path log;

  /** Starts the server with these entries as its cassandra.yaml, and does not wait for it. */
  CassandraProcess(Path folder, String datacenter, Map<String, Object> settings)
      throws IOException {
    Files.createDirectories(folder);
    Path yaml =
        Files.write(
            folder.resolve("cassandra.yaml"),
            settings.entrySet().stream().map(it -> it.getKey() + ": " + it.getValue()).toList());
    Path logging = Files.writeString(folder.resolve("logback.xml"), LOGGING);
    Path place = Files.writeString(folder.resolve("rackdc"), "rack=rack1\ndc=" + datacenter);
    String libraries = libraries();

    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words(OPTIONS).forEach(command::add);
    words(OPENED_PACKAGES).forEach(name -> command.add("--add-opens=" + name + "=ALL-UNNAMED"));
    command.add("-javaagent:" + memoryMeter(libraries));
    command.add("-Dcassandra.config=" + yaml.toUri());
    command.add("-Dcassandra-rackdc.properties=" + place.toUri());
    command.add("-Dcassandra.storagedir=" + folder);
    command.add("-Djava.io.tmpdir=" + folder);
    command.add("-Dlogback.configurationFile=" + logging);
    command.add(TetheredDaemon.class.getName());

    log = folder.resolve("output.log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("CLASSPATH", libraries + File.pathSeparator + testClasses());
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  void awaitLogLine(String text) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!output().contains(text)) {
      if (!process.isAlive() || Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("Cassandra never logged '" + text + "':\n" + output());
      }
      Thread.sleep(100);
    }
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  private String output() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  /** Says whether the build has put a release before 5.0 on the server's class path. */
  static boolean isBefore5() {
    try {
      return libraries().contains("cassandra-all-4.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String libraries() throws IOException {
    try (InputStream text = CassandraProcess.class.getResourceAsStream("/cassandra.classpath")) {
      return new String(text.readAllBytes(), UTF_8);
    }
  }

  private static String memoryMeter(String libraries) {
    return Stream.of(libraries.split(File.pathSeparator))
        .filter(jar -> Path.of(jar).getFileName().toString().startsWith("jamm-"))
        .findFirst()
        .orElseThrow();
  }

  private static Path testClasses() {
    return Path.of(
        URI.create(
            TetheredDaemon.class.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  private static Stream<String> words(String text) {
    return Stream.of(text.split("\\s+"));
  }
}
