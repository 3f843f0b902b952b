/** Runs a user's SQL through the JDBC driver: as a script, or in the interactive shell. */
@NullMarked
package io.ringsql.server.sql;

import org.jspecify.annotations.NullMarked;
