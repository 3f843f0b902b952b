/** The adapter's entry point: connections, their statements, and the plan cache that they share. */
@NullMarked
package io.ringsql.adapter.session;

import org.jspecify.annotations.NullMarked;
