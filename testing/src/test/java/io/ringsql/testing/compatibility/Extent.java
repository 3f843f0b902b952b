package io.ringsql.testing.compatibility;

/** How much of each outside suite runs. The sample is a part of the full run. */
enum Extent {
  SAMPLE,
  FULL;

  /** Returns what the Maven profile {@code compatibility} chose. */
  static Extent chosen() {
    return "full".equals(System.getProperty("ringsql.compatibility")) ? FULL : SAMPLE;
  }
}
