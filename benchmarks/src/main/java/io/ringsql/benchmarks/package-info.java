/** The command that measures RingSQL beside its peers, all as real processes on loopback. */
@NullMarked
package io.ringsql.benchmarks;

import org.jspecify.annotations.NullMarked;
