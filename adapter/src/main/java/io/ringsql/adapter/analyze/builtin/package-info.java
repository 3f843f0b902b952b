/** {@code information_schema} and {@code system.queries}: tables that no store holds. */
@NullMarked
package io.ringsql.adapter.analyze.builtin;

import org.jspecify.annotations.NullMarked;
