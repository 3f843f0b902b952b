package io.ringsql.benchmarks.report;

import java.util.List;

/**
 * What one group of benchmarks gave.
 *
 * @param conditions when it ran, and with what data and schedule
 * @param gaps why any of its results are missing
 */
public record GroupReport(String conditions, List<BenchmarkResult> results, List<String> gaps) {}
