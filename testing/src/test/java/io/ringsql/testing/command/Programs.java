package io.ringsql.testing.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs programs that are installed on this machine, in a given folder. */
record Programs(Path folder, Map<String, String> environment) {
  static final String PYTHON = System.getProperty("python", "python3");

  /** Fails with what to install, unless the command succeeds. */
  void require(String debianPackages, String... command) throws InterruptedException {
    try {
      run(command);
    } catch (IOException | AssertionError e) {
      throw new AssertionError(
          "%s failed. Install Debian's %s, or your system's equivalent, as CONTRIBUTING.md says"
              .formatted(List.of(command), debianPackages),
          e);
    }
  }

  void requirePython() throws InterruptedException {
    require(
        "python3-psycopg2, python3-sqlalchemy, python3-pandas and python3-matplotlib",
        PYTHON,
        "-c",
        "import psycopg2, sqlalchemy, pandas, matplotlib");
  }

  String run(String... command) throws IOException, InterruptedException {
    return feed("", command);
  }

  /** Returns what the command prints for this input. It must succeed. */
  String feed(String input, String... command) throws IOException, InterruptedException {
    Path out = folder.resolve("program.out");
    Path err = folder.resolve("program.err");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectInput(Files.writeString(folder.resolve("program.in"), input).toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    // The user's own settings could point a client at another server.
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder.environment().put("LC_ALL", "C.UTF-8");
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("%s ends", List.of(command)).isTrue();
    } finally {
      process.destroyForcibly();
    }
    assertThat(process.exitValue())
        .as("%s%n%s%s", List.of(command), Files.readString(out), Files.readString(err))
        .isZero();
    return Files.readString(out);
  }
}
