package io.ringsql.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.ringsql.driver.meta.Product;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.tools.output.Console;
import io.ringsql.tools.output.TableWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The entry point. A failure is one message on standard error, and a status other than zero. */
@Command(
    name = "ringsql",
    description = "SQL on a partitioned wide-column store.",
    footer = {"%nExamples:", "  ringsql demo", "  ringsql import --help"},
    subcommands = {
      DemoCommand.class,
      SqlCommand.class,
      AdviseCommand.class,
      NodeCommand.class,
      ServeCommand.class,
      UserCommand.class,
      ImportCommand.class,
      ExportCommand.class,
      CopyCommand.class,
      BackupCommand.class,
      RestoreCommand.class,
      SalvageCommand.class,
      StatusCommand.class,
      RepairCommand.class,
      DecommissionCommand.class,
      RemoveCommand.class,
      LocateCommand.class
    })
public final class Main {
  /** Wide enough that an example with a URL stays on one line. */
  private static final int HELP_WIDTH = 100;

  private static final Pattern PASSWORD = Pattern.compile("(?i)(password=)[^&\\s]*");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show the version.")
  boolean version;

  public static void main(String[] args) {
    // Only nodes and servers keep a log. Other commands report what matters themselves.
    boolean logs = args.length > 0 && List.of("node", "serve").contains(args[0]);
    Map.of(
            "defaultLogLevel", logs ? "warn" : "off",
            "showDateTime", "true",
            "dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
            // The server logs each scan itself, with its user and statement.
            "log.io.ringsql.adapter.plan.guard", "off")
        .forEach(
            (name, value) ->
                System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + name, value));
    System.exit(run(new Console(writer(FileDescriptor.out), writer(FileDescriptor.err)), args));
  }

  /** Runs one command, and returns its exit status. */
  public static int run(Console console, String... args) {
    CommandLine command =
        parser()
            .setOut(console.out())
            .setErr(console.err())
            .setParameterExceptionHandler((error, given) -> misused(error, console))
            .setExecutionExceptionHandler((error, failed, parsed) -> failed(error, console));
    try {
      checkDecoded(args);
      if (args.length == 0) {
        command.usage(console.err());
        return CommandLine.ExitCode.USAGE;
      }
      return command.execute(args);
    } catch (RingSqlException e) {
      return failed(e, console);
    } catch (OutOfMemoryError e) {
      return failed(
          SqlState.OUT_OF_MEMORY.error("Out of memory: give Java more, as in JAVA_OPTS=-Xmx4g"),
          console);
    } finally {
      console.out().flush();
      console.err().flush();
    }
  }

  static CommandLine parser() {
    CommandLine parser =
        new CommandLine(new Main())
            .setUsageHelpWidth(HELP_WIDTH)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true);
    String version = Product.NAME + " " + Product.VERSION;
    parser.getCommandSpec().version(version);
    parser.getSubcommands().values().forEach(command -> command.getCommandSpec().version(version));
    return parser;
  }

  /** Java puts this character in place of bytes that the locale cannot read. */
  private static void checkDecoded(String[] args) {
    if (Arrays.stream(args).anyMatch(argument -> argument.contains("\uFFFD"))) {
      throw SqlState.INVALID_DATA.error(
          "An argument is not text in this locale's encoding: try LC_ALL=C.UTF-8");
    }
  }

  private static int misused(CommandLine.ParameterException error, Console console) {
    String message = PASSWORD.matcher(String.valueOf(error.getMessage())).replaceAll("$1***");
    console.remark(
        message + ". See: " + error.getCommandLine().getCommandSpec().qualifiedName() + " --help");
    return CommandLine.ExitCode.USAGE;
  }

  private static int failed(Exception thrown, Console console) {
    RingSqlException error =
        thrown instanceof IOException
            ? SqlState.IO_ERROR.error("%s", thrown)
            : RingSqlException.from(thrown);
    String message =
        error
            .getMessage()
            .lines()
            .map(TableWriter::visible)
            .collect(joining(System.lineSeparator()));
    console.remark("Error " + error.state().code() + ": " + message);
    return CommandLine.ExitCode.SOFTWARE;
  }

  /** Bypasses {@code System.out}, which would hide a failure to write. */
  private static PrintWriter writer(FileDescriptor descriptor) {
    return new PrintWriter(new FileOutputStream(descriptor), /* autoFlush= */ false, UTF_8);
  }
}
