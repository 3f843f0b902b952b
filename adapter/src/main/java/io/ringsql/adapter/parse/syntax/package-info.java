/** The parts of a syntax tree that our grammar adds to Calcite's. */
@NullMarked
package io.ringsql.adapter.parse.syntax;

import org.jspecify.annotations.NullMarked;
