/**
 * Moves rows out of a store and into one, with the timestamp and expiry of each cell. On its way, a
 * row is the mutation that would write it again.
 */
@NullMarked
package io.ringsql.tools.cells;

import org.jspecify.annotations.NullMarked;
