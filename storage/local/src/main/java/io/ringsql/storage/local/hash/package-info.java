/**
 * Span hashes, by which replicas find that they hold the same rows without reading them. A
 * <em>span</em> here is a range of tokens, and its hash is the sum of those of its rows and range
 * tombstones. The package {@code disk} stores them.
 */
@NullMarked
package io.ringsql.storage.local.hash;

import org.jspecify.annotations.NullMarked;
