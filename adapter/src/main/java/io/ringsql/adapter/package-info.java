/** SQL over a store. This package holds only the entry point for Calcite models. */
@NullMarked
package io.ringsql.adapter;

import org.jspecify.annotations.NullMarked;
