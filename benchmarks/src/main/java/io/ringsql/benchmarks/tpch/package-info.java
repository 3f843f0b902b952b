/** TPC-H: its tables, generated files, queries, and the comparison of answers. */
@NullMarked
package io.ringsql.benchmarks.tpch;

import org.jspecify.annotations.NullMarked;
