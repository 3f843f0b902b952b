/** Drafts the summaries that would answer a query. Whether one does is found by planning. */
@NullMarked
package io.ringsql.adapter.plan.advice;

import org.jspecify.annotations.NullMarked;
