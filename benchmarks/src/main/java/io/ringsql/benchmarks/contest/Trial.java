package io.ringsql.benchmarks.contest;

import java.time.Duration;
import java.util.concurrent.Callable;

/** A rival whose work is a whole process. Each call runs it once, and returns how long it took. */
public record Trial(String name, Callable<Duration> run) {}
