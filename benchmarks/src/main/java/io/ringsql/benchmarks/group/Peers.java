package io.ringsql.benchmarks.group;

import io.ringsql.benchmarks.process.Cassandra;
import org.jspecify.annotations.Nullable;

/**
 * How to reach the peers.
 *
 * @param cassandraPort the port of the single Cassandra node, which Trino is set up to read
 */
public record Peers(Cassandra cassandra, int cassandraPort, @Nullable String trinoUrl) {}
