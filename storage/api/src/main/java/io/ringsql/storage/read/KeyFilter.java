package io.ringsql.storage.read;

import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.vector.ValueFilter;

/**
 * The keys for which a join has partners. A store may leave out rows whose column has none of them.
 * It need not, since the join tests each row anyway.
 */
public record KeyFilter(TableColumn column, ValueFilter values) {}
