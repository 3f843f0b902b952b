/** Writes results for people, as tables, and for programs, as CSV or JSON. */
@NullMarked
package io.ringsql.tools.output;

import org.jspecify.annotations.NullMarked;
