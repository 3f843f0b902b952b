/** Measures RingSQL through JDBC, against real node processes on loopback. */
@NullMarked
package io.ringsql.benchmarks;

import org.jspecify.annotations.NullMarked;
