/** Turns every failure into the {@code SQLException} that fits it, always with a SQLState. */
@NullMarked
package io.ringsql.driver.error;

import org.jspecify.annotations.NullMarked;
