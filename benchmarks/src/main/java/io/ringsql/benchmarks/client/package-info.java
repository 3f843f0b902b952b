/** The code that is timed: JDBC, the plain Cassandra driver and bare RocksDB. */
@NullMarked
package io.ringsql.benchmarks.client;

import org.jspecify.annotations.NullMarked;
