/** Runs physical plans. An operator opens a cursor, from which rows are pulled one at a time. */
@NullMarked
package io.ringsql.adapter.execute;

import org.jspecify.annotations.NullMarked;
