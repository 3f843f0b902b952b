/** Planned statements: the interface that all share, and those that write no rows. */
@NullMarked
package io.ringsql.adapter.session.command;

import org.jspecify.annotations.NullMarked;
