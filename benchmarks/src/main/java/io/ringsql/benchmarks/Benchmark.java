package io.ringsql.benchmarks;

import io.ringsql.benchmarks.data.Flights;
import io.ringsql.benchmarks.data.KeySpace;
import io.ringsql.benchmarks.group.Group;
import io.ringsql.benchmarks.group.GroupRun;
import io.ringsql.benchmarks.group.SharedServers;
import io.ringsql.benchmarks.group.Workload;
import io.ringsql.benchmarks.measure.Harness;
import io.ringsql.benchmarks.measure.Schedule;
import io.ringsql.benchmarks.process.Cassandra;
import io.ringsql.benchmarks.process.Machine;
import io.ringsql.benchmarks.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The program behind {@code benchmarks/run}, which builds it and sets its two properties. */
@Command(
    name = "benchmarks/run",
    description = "Measures RingSQL beside its peers. See docs/performance.md.",
    sortOptions = false,
    showDefaultValues = true)
public final class Benchmark implements Callable<Integer> {
  private static final int MIN_KEYS = 100;

  /** Below this, the generator repeats primary keys. */
  private static final double MIN_TPCH_SCALE = 0.01;

  @Option(
      names = "--flights",
      paramLabel = "FILE",
      description = "CSV, plain or .gz. Without it, flights are generated.")
  @Nullable Path flightsFile;

  @Option(
      names = "--trino",
      paramLabel = "JDBC_URL",
      description = "A Trino whose catalog reads the benchmark's Cassandra node.")
  @Nullable String trinoUrl;

  @Option(names = "--only", split = ",", paramLabel = "GROUP", description = "The groups to run.")
  List<Group> groups = List.of(Group.values());

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "For the results, the logs and, meanwhile, the data.")
  Path output = Path.of("target", "benchmark");

  @Option(
      names = "--cassandra-port",
      paramLabel = "PORT",
      description = "Of the single Cassandra node.")
  int cassandraPort = 19042;

  @Option(
      names = "--rounds",
      paramLabel = "N",
      description = "Rounds that count, for each candidate.")
  int rounds = 5;

  @Option(names = "--round-seconds", paramLabel = "S", description = "The length of a round.")
  double roundSeconds = 0.5;

  @Option(
      names = "--trials",
      paramLabel = "N",
      description = "Rounds of imports and of JVM starts.")
  int trials = 3;

  @Option(
      names = "--warm-up",
      paramLabel = "FACTOR",
      description = "Lengthens or shortens every warm-up.")
  double warmUpFactor = 1;

  @Option(names = "--keys", paramLabel = "N", description = "Keys for point reads and writes.")
  int keys = 200_000;

  @Option(names = "--rows", paramLabel = "N", description = "Flights to generate.")
  int rows = 1_000_000;

  @Option(names = "--tpch-scale", paramLabel = "SCALE", description = "For the group tpch.")
  double tpchScale = 1;

  @Option(
      names = "--tpch-cassandra-scale",
      paramLabel = "SCALE",
      description = "For the group tpch-cassandra.")
  double cassandraTpchScale = 0.1;

  @Option(names = "--verbose", description = "Prints every round, those of warm-ups too.")
  boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Prints this.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmark())
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  System.err.println("benchmarks/run: " + failure);
                  return 1;
                })
            .execute(arguments));
  }

  /** Fails if a group did. A missed goal is a result, and no failure. */
  @Override
  public Integer call() throws Exception {
    if (rounds < 1 || trials < 1 || rows < 1 || roundSeconds <= 0 || keys < MIN_KEYS) {
      System.err.println(
          "--rounds, --round-seconds, --trials and --rows must be positive, and --keys at least "
              + MIN_KEYS);
      return CommandLine.ExitCode.USAGE;
    }
    if (!(Math.min(tpchScale, cassandraTpchScale) >= MIN_TPCH_SCALE)) {
      System.err.println("A scale of TPC-H must be at least " + MIN_TPCH_SCALE);
      return CommandLine.ExitCode.USAGE;
    }
    Machine machine = new Machine(Path.of(System.getProperty("ringsql.launcher")), output);
    Cassandra cassandra = new Cassandra(machine, Path.of(System.getProperty("cassandra.jars")));
    Workload workload =
        new Workload(new KeySpace(keys), flights(machine), tpchScale, cassandraTpchScale);
    SharedServers shared = new SharedServers(machine, cassandra, cassandraPort, trinoUrl, workload);
    Duration round = Duration.ofNanos(Math.round(roundSeconds * 1e9));
    Harness harness = new Harness(new Schedule(rounds, round, trials, warmUpFactor), this::trace);
    Report report = new Report(output, Stream.of(Group.values()).map(Group::toString).toList());

    boolean failed = false;
    for (Group group : EnumSet.copyOf(groups)) {
      failed |= !new GroupRun(group, conditions(workload), report).run(shared, harness);
    }
    System.out.println("\n" + Files.readString(report.table()));
    System.out.println("The table and the chart are in " + output);
    return failed ? 1 : 0;
  }

  private Flights flights(Machine machine) throws IOException {
    return flightsFile == null
        ? Flights.generate(machine.newFolder("flights").resolve("flights.csv"), rows)
        : Flights.read(flightsFile);
  }

  private String conditions(Workload workload) {
    return String.format(
        Locale.ROOT,
        "%s; %,d keys, %,d %s; %d rounds of %s s, warm-up factor %s; %d %s cores, JDK %s",
        Instant.now().truncatedTo(ChronoUnit.SECONDS),
        keys,
        workload.flights().rows(),
        flightsFile == null ? "generated flights" : "flights from " + flightsFile.getFileName(),
        rounds,
        roundSeconds,
        warmUpFactor,
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.arch"),
        System.getProperty("java.version"));
  }

  private void trace(String line) {
    if (verbose) {
      System.out.println("  " + line);
    }
  }
}
