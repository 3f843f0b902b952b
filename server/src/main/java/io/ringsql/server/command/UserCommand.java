package io.ringsql.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Booleans;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.security.Rights;
import io.ringsql.storage.security.UserFile;
import io.ringsql.tools.output.Console;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "user",
    description =
        "Add a user to a file for --users, or change a user's password or rights. The password is asked for at a terminal, and is otherwise the first line of standard input. It is not needed to change rights.",
    footer = {
      "%nExamples:",
      "  ringsql user users.txt ada",
      "  ringsql user users.txt ann --read 'air.*' --write air.notes",
      "  ringsql user users.txt --list",
      "  ringsql user users.txt ada --remove"
    })
final class UserCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "FILE", description = "It is created if it is missing.")
  Path file = Path.of("");

  @Parameters(index = "1", paramLabel = "NAME", arity = "0..1")
  @Nullable String name;

  @Option(
      names = "--read",
      paramLabel = "TABLES",
      description =
          "What the user may read on a server: KEYSPACE.TABLE, KEYSPACE.* or *.*, with commas or repeated. With --write, it replaces all the user's rights.")
  List<String> read = new ArrayList<>();

  @Option(
      names = "--write",
      paramLabel = "TABLES",
      description = "What the user may write and read. KEYSPACE.* also allows DDL there.")
  List<String> write = new ArrayList<>();

  @Option(names = "--all-rights", description = "Give the user all rights, as a new user has.")
  boolean allRights;

  @Option(names = "--list", description = "Show each user's rights, or those of NAME.")
  boolean list;

  @Option(names = "--remove", description = "Remove the user.")
  boolean remove;

  @Override
  void run(Console console) throws IOException {
    boolean limits = !read.isEmpty() || !write.isEmpty();
    if (Booleans.countTrue(limits, allRights, list, remove) > 1) {
      throw SqlState.INVALID_ARGUMENT.error(
          "Give only one of --list, --remove, --all-rights, or --read and --write");
    } else if (list) {
      list(console);
    } else if (name == null) {
      throw SqlState.INVALID_ARGUMENT.error("Give the user's NAME, or --list");
    } else if (remove) {
      UserFile.remove(file, name);
      console.out().println("Removed " + name + " from " + file);
    } else if (limits || allRights) {
      grant(name, allRights ? Rights.ALL : Rights.of(read, write), console);
    } else {
      UserFile.put(file, name, SaslPrep.of(password()));
      console.out().println("Saved " + name + " in " + file);
    }
  }

  private void grant(String user, Rights rights, Console console) throws IOException {
    if (Files.exists(file) && UserFile.rights(file).containsKey(user)) {
      UserFile.grant(file, user, rights);
      console
          .out()
          .println("Saved " + user + " in " + file + ", with the same password: " + shown(rights));
    } else {
      UserFile.put(file, user, SaslPrep.of(password()), rights);
      console.out().println("Saved " + user + " in " + file + ": " + shown(rights));
    }
  }

  private void list(Console console) throws IOException {
    Map<String, Rights> users = UserFile.rights(file);
    if (name != null && !users.containsKey(name)) {
      throw SqlState.INVALID_ARGUMENT.error("%s has no user '%s'", file, name);
    }
    users.forEach(
        (user, rights) -> {
          if (name == null || name.equals(user)) {
            console.out().println(user + ": " + shown(rights));
          }
        });
  }

  private static String shown(Rights rights) {
    return rights.writesAll() ? "all rights" : rights.text();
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
