/**
 * Decides what each table read asks for in one execution: its limit, its access, and where its keys
 * come from.
 */
@NullMarked
package io.ringsql.adapter.plan.read;

import org.jspecify.annotations.NullMarked;
