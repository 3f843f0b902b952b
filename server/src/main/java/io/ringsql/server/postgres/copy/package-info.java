/**
 * The text, CSV and binary forms of PostgreSQL's COPY, and its options. Nothing here knows the
 * messages that carry them.
 */
@NullMarked
package io.ringsql.server.postgres.copy;

import org.jspecify.annotations.NullMarked;
