/** How candidates are warmed, take turns and are timed. It knows nothing of what they do. */
@NullMarked
package io.ringsql.benchmarks.measure;

import org.jspecify.annotations.NullMarked;
