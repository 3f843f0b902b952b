/** Small runnable programs, and the data that the demo loads. */
@NullMarked
package io.ringsql.samples;

import org.jspecify.annotations.NullMarked;
