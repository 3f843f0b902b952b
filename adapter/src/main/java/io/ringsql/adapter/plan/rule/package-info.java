/** The planner's rules and passes, which move work towards the store. */
@NullMarked
package io.ringsql.adapter.plan.rule;

import org.jspecify.annotations.NullMarked;
