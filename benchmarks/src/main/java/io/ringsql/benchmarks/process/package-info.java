/** Servers and commands in processes of their own, which end with the benchmark. */
@NullMarked
package io.ringsql.benchmarks.process;

import org.jspecify.annotations.NullMarked;
