package io.ringsql.storage.local.replica;

import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.vector.RowBatch;
import org.jspecify.annotations.Nullable;

/**
 * A part of a scan that is already filtered, and selected or aggregated, as segments give it. It
 * fits the page that its collector was gathering.
 *
 * @param examined the live rows that were tested against the filter
 * @param work what it counts for against the request's {@code pageWork}
 * @param bytes about what its values take
 */
public record ResultBatch(
    RowBatch rows, int examined, int work, long bytes, @Override @Nullable Bytes end)
    implements ScanBatch {}
