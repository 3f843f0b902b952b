package io.ringsql.storage.node.replication;

import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.hash.SpanSummary;

/**
 * A span of a table, and whether enough replicas held the same rows there as this node.
 *
 * @param own what this node held, before the others were asked
 */
public record SpanComparison(TokenRange range, SpanSummary own, boolean agreed) {}
