package io.ringsql.benchmarks.contest;

import java.time.Duration;

/**
 * How long contests take.
 *
 * @param rounds how many turns of each rival count
 * @param trials the same, for rivals that are whole processes
 * @param warmUpFactor what every warm-up's length is multiplied by
 */
public record Schedule(int rounds, Duration round, int trials, double warmUpFactor) {}
