/** Results, and their table and chart. */
@NullMarked
package io.ringsql.benchmarks.report;

import org.jspecify.annotations.NullMarked;
