package io.ringsql.adapter.plan.summary;

import io.ringsql.adapter.type.runtime.ExpressionContext;
import java.time.Instant;
import java.util.function.Predicate;

/**
 * All that decides, beside its text and the schema, which summaries can answer a query.
 *
 * @param values has the arguments and the zone of one execution
 * @param now by the store's clock, as the time of a refresh is
 * @param isWritten says of a table's qualified name whether the open transaction has written to it
 */
public record Occasion(ExpressionContext values, Instant now, Predicate<String> isWritten) {}
