/** SQL text to statements, through the parser that the build generates from the grammar. */
@NullMarked
package io.ringsql.adapter.parse;

import org.jspecify.annotations.NullMarked;
