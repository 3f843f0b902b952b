package io.ringsql.storage.node.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;

/**
 * Runs the real nodes and client under a virtual clock, with faults that a seed decides.
 *
 * <p>{@code -DsimulationSeeds=N} runs that many seeds, from {@code -DsimulationSeed=S} on. {@code
 * -DsimulationTrace=true} prints what happens.
 */
final class SimulationTest {
  private static final int USUAL_SEEDS = 25;
  private static final long FIRST_SEED = Long.getLong("simulationSeed", 1);
  private static final int SEEDS = Integer.getInteger("simulationSeeds", USUAL_SEEDS);

  /** Which commits survive a crash is up to the seed, so a real sync would only take time. */
  static final class InMemory implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension)
        throws IOException {
      Path memory = Path.of("/dev/shm");
      return Files.isWritable(memory)
          ? Files.createTempDirectory(memory, "ringsql")
          : Files.createTempDirectory("ringsql");
    }
  }

  @TempDir(factory = InMemory.class)
  Path folder;

  @Test
  void everyHistoryFitsTheModel() throws IOException {
    Simulation.Totals total = Simulation.Totals.NOTHING;
    for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
      total = total.plus(run(seed));
    }
    System.out.println(SEEDS + " seeds from " + FIRST_SEED + " passed: " + total);

    // One seed may keep the ring down for most of its run, but not many.
    if (SEEDS >= USUAL_SEEDS) {
      assertThat(total.writes()).as("acknowledged writes").isGreaterThan(60L * SEEDS);
      assertThat(total.reads()).as("reads").isGreaterThan(60L * SEEDS);
      assertThat(total.increments()).as("increments").isGreaterThan(10L * SEEDS);
      assertThat(total.batches()).as("batches").isGreaterThan(10L * SEEDS);
      assertThat(total.moves()).as("moves that ended").isGreaterThan(SEEDS);
      assertThat(total.purges()).as("purges").isGreaterThan(SEEDS);
      assertThat(total.localReads()).as("pages of scans read alone").isGreaterThan(10L * SEEDS);
      assertThat(total.hints()).as("hints").isGreaterThan(SEEDS);
      assertThat(total.elections()).as("elections").isGreaterThan(2L * SEEDS);
    }
  }

  @Test
  void theSameSeedGivesTheSameRun() throws IOException {
    Simulation.Totals first = run(FIRST_SEED);

    assertThat(run(FIRST_SEED + 1).fingerprint()).isNotEqualTo(first.fingerprint());
    assertThat(run(FIRST_SEED)).isEqualTo(first);
  }

  private Simulation.Totals run(long seed) throws IOException {
    Path nodes = Files.createDirectory(folder.resolve("nodes"));
    try (Simulation simulation = new Simulation(seed, nodes)) {
      return simulation.run();
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(
          "Seed "
              + seed
              + " failed: "
              + e.getMessage()
              + ". See why with -DsimulationSeed="
              + seed
              + " -DsimulationSeeds=1 -DsimulationTrace=true",
          e);
    } finally {
      try (Stream<Path> files = Files.walk(nodes)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }
}
