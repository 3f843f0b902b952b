package io.ringsql.benchmarks.measure;

import java.time.Duration;

/**
 * How long benchmarks take.
 *
 * @param rounds how many turns of each candidate count
 * @param trials the same, for candidates that are whole processes
 * @param warmUpFactor what every warm-up's length is multiplied by
 */
public record Schedule(int rounds, Duration round, int trials, double warmUpFactor) {}
