package io.ringsql.storage.read;

import io.ringsql.storage.key.PartitionKey;
import java.util.List;

/**
 * A live row whose expiry a store is asked for.
 *
 * @param cellsEnd when its last cell expires, in milliseconds since 1970, or 0 if it has no cell
 */
public record RowProbe(PartitionKey key, List<Object> clustering, long cellsEnd) {}
