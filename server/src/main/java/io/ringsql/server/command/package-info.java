/** The {@code ringsql} command: its arguments, and how its failures are reported. */
@NullMarked
package io.ringsql.server.command;

import org.jspecify.annotations.NullMarked;
