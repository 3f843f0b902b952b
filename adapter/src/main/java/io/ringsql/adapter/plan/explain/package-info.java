/** Plans as text for people, with one execution's arguments filled in. */
@NullMarked
package io.ringsql.adapter.plan.explain;

import org.jspecify.annotations.NullMarked;
