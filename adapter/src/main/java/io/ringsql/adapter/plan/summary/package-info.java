/**
 * Answers parts of a query from summaries. The query and a summary's definition are each brought
 * into one flat form, a {@link io.ringsql.adapter.plan.summary.Block}, and compared there.
 */
@NullMarked
package io.ringsql.adapter.plan.summary;

import org.jspecify.annotations.NullMarked;
