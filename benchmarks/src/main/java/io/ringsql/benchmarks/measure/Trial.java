package io.ringsql.benchmarks.measure;

import java.time.Duration;
import java.util.concurrent.Callable;

/**
 * A candidate whose work is a whole process. Each call runs it once, and returns how long it took.
 */
public record Trial(String name, Callable<Duration> run) {}
