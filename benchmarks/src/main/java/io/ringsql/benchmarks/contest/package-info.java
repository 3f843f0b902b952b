/** How rivals are warmed, take turns and are timed. It knows nothing of what they do. */
@NullMarked
package io.ringsql.benchmarks.contest;

import org.jspecify.annotations.NullMarked;
