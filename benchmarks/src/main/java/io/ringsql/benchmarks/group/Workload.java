package io.ringsql.benchmarks.group;

import io.ringsql.benchmarks.data.Flights;
import io.ringsql.benchmarks.data.KeySpace;

/** What a store is loaded with. */
public record Workload(
    KeySpace keys, Flights flights, double tpchScale, double cassandraTpchScale) {}
