package io.ringsql.benchmarks.measure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * The ticks of all cores so far, as Linux counts them.
 *
 * @param stolen those in which a virtual machine had work, but its host ran something else
 */
record CoreTimes(long all, long stolen) {
  private static final int STOLEN_FIELD = 7;

  static CoreTimes now() throws IOException {
    return parse(Files.readAllLines(Path.of("/proc/stat")).get(0));
  }

  /** The fields after that of stolen time are counted in earlier ones too. */
  static CoreTimes parse(String line) {
    long[] ticks = Stream.of(line.split(" +")).skip(1).mapToLong(Long::parseLong).toArray();
    return new CoreTimes(Arrays.stream(ticks, 0, STOLEN_FIELD + 1).sum(), ticks[STOLEN_FIELD]);
  }

  double shareStolenSince(CoreTimes earlier) {
    return (double) (stolen - earlier.stolen) / Math.max(1, all - earlier.all);
  }
}
