package io.ringsql.driver.columns;

import io.ringsql.storage.PublicApi;
import org.jspecify.annotations.Nullable;

/**
 * A stored column. Its parts are of the classes that {@code ResultSet.getObject} gives.
 *
 * @param superName null in a family without super columns
 * @param timestamp when the value was written, in microseconds since 1970
 */
@PublicApi
public record Column(@Nullable Object superName, Object name, Object value, long timestamp) {}
