/** Loads a CSV file into a table: one pass to check every row, and then one to write them. */
@NullMarked
package io.ringsql.tools.csv;

import org.jspecify.annotations.NullMarked;
