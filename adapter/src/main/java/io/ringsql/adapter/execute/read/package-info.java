/** The operators that read stored and built-in tables, a page at a time. */
@NullMarked
package io.ringsql.adapter.execute.read;

import org.jspecify.annotations.NullMarked;
