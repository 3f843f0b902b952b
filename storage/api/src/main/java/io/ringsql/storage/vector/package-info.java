/**
 * Rows held by column. A vector says by itself what it holds, so two batches of one column may be
 * of different classes. Code has fast paths for those that it knows, and otherwise boxes each
 * value.
 */
@NullMarked
package io.ringsql.storage.vector;

import org.jspecify.annotations.NullMarked;
