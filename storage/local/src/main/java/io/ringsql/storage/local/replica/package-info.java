/**
 * What replicas exchange, as values with no I/O. A write is an {@code Update}. A read is a {@code
 * Scan}, taken a {@code ReplicaBatch} at a time; a {@code RowCollector} turns batches into result
 * rows.
 */
@NullMarked
package io.ringsql.storage.local.replica;

import org.jspecify.annotations.NullMarked;
