package io.ringsql.benchmarks.group;

import io.ringsql.benchmarks.data.Flights;
import io.ringsql.benchmarks.data.Keys;

/** What a store is loaded with. */
public record Workload(Keys keys, Flights flights) {}
