package io.ringsql.testing.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Starts a {@link FaultRun} in a JVM of its own, since its clients need their own hosts file. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "Needs all of 127.0.0.0/8 to be loopback")
class FaultRunTest {
  @Test
  void theRingKeepsItsPromisesThroughFaults(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
      throws Exception {
    long seconds = Long.getLong("faultSeconds", 25);
    String given = System.getProperty("faultSeed", "522582");
    long seed =
        given.equals("random") ? new SplittableRandom().nextInt(1_000_000) : Long.parseLong(given);
    long owner = ProcessHandle.current().pid();
    Path report = folder.resolve("report");
    Process run =
        Jvm.command(
                List.of(new Network(owner).hostsOption(Network.CLIENT, folder)),
                FaultRun.class,
                List.of(folder.toString(), "" + owner, "" + seed, "" + seconds))
            .redirectErrorStream(true)
            .redirectOutput(report.toFile())
            .start();
    // The run ends its own nodes. This is for when it hangs, or dies without the chance.
    Set<ProcessHandle> nodes = new HashSet<>();
    try {
      long limit = seconds + 4 * Patience.LIMIT.toSeconds();
      for (long waited = 0; waited < limit && !run.waitFor(1, TimeUnit.SECONDS); waited++) {
        run.children().forEach(nodes::add);
      }
    } finally {
      run.children().forEach(nodes::add);
      run.destroyForcibly().waitFor();
      nodes.forEach(ProcessHandle::destroyForcibly);
    }
    System.out.print(Files.readString(report));
    assertThat(run.exitValue())
        .withFailMessage("Failed with -DfaultSeed=%d. The report and logs are in %s", seed, folder)
        .isZero();
  }
}
