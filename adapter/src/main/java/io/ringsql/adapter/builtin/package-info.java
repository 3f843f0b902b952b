/** {@code information_schema} and {@code system.queries}: tables that no store holds. */
@NullMarked
package io.ringsql.adapter.builtin;

import org.jspecify.annotations.NullMarked;
