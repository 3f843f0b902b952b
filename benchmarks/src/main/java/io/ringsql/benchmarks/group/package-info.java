/** The benchmarks and their goals, grouped by the servers that they need. */
@NullMarked
package io.ringsql.benchmarks.group;

import org.jspecify.annotations.NullMarked;
