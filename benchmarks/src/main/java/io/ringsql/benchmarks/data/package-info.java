/** The keys and flights that every store is given, and the right answers about them. */
@NullMarked
package io.ringsql.benchmarks.data;

import org.jspecify.annotations.NullMarked;
