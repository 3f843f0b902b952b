package io.ringsql.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.security.UserFile;
import io.ringsql.tools.output.Console;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "user",
    description =
        "Add a user to a file for --users, or change the password. It is asked for at a terminal, and is otherwise the first line of standard input.",
    footer = {
      "%nExamples:",
      "  ringsql user users.txt ada",
      "  ringsql user users.txt ada --remove"
    })
final class UserCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "FILE", description = "It is created if it is missing.")
  Path file = Path.of("");

  @Parameters(index = "1", paramLabel = "NAME")
  String name = "";

  @Option(names = "--remove", description = "Remove the user instead.")
  boolean remove;

  @Override
  void run(Console console) throws IOException {
    if (remove) {
      UserFile.remove(file, name);
      console.out().println("Removed " + name + " from " + file);
    } else {
      UserFile.put(file, name, SaslPrep.of(password()));
      console.out().println("Saved " + name + " in " + file);
    }
  }

  @SuppressWarnings("SystemConsoleNull") // On JDK 17 and 25 it is null without a terminal.
  private static String password() throws IOException {
    java.io.Console terminal = System.console();
    if (terminal == null) {
      String line =
          new BufferedReader(new InputStreamReader(System.in, UTF_8.newDecoder())).readLine();
      return Objects.requireNonNullElse(line, "");
    }
    char[] typed = terminal.readPassword("Password: ");
    if (typed == null || !Arrays.equals(typed, terminal.readPassword("Again: "))) {
      throw SqlState.INVALID_ARGUMENT.error("The two passwords differ");
    }
    return new String(typed);
  }
}
