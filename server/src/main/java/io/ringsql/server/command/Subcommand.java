package io.ringsql.server.command;

import static java.util.Objects.requireNonNull;

import io.ringsql.server.output.Console;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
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

  /**
   * Says that a service is ready. Only a signal then ends the process, and has it stopped first.
   */
  static void runUntilSignal(Console console, String address, Runnable stop)
      throws InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(stop, "ringsql-stop"));
    console.out().println("ready " + address);
    console.out().flush();
    new CountDownLatch(1).await();
  }
}
