/**
 * The text and binary forms that values have in PostgreSQL's protocol. A value that a form cannot
 * hold is an error, except that times are cut to microseconds.
 */
@NullMarked
package io.ringsql.server.postgres.value;

import org.jspecify.annotations.NullMarked;
