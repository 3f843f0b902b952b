package io.ringsql.benchmarks.contest;

import java.time.Duration;

/**
 * One way to do a contest's work.
 *
 * @param warmUp how long it must run before it may be judged steady
 */
public record Rival(String name, Duration warmUp, Worker.Source workers) {}
