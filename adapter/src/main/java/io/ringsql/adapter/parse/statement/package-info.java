/** Statements as the parser gives them. Queries and expressions in them are Calcite's nodes. */
@NullMarked
package io.ringsql.adapter.parse.statement;

import org.jspecify.annotations.NullMarked;
