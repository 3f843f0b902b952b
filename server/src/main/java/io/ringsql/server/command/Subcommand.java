package io.ringsql.server.command;

import static java.util.Objects.requireNonNull;

import io.ringsql.tools.output.Console;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command whose failures are exceptions, so that to return is to succeed. */
abstract class Subcommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;

  abstract void run(Console console) throws Exception;

  @Override
  public final Integer call() throws Exception {
    CommandLine command = requireNonNull(spec).commandLine();
    Console console = new Console(command.getOut(), command.getErr());
    run(console);
    console.checkOutput();
    return 0;
  }

  /** Has a service stopped before the process ends, also on a signal. */
  static void stopOnExit(Runnable stop) {
    Runtime.getRuntime().addShutdownHook(new Thread(stop, "ringsql-stop"));
  }

  static void sayReady(Console console, String address) {
    console.out().println("ready " + address);
    console.out().flush();
  }
}
