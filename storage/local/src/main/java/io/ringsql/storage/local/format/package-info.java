/** The bytes of stored keys, rows and deletions, as docs/storage-format.md describes them. */
@NullMarked
package io.ringsql.storage.local.format;

import org.jspecify.annotations.NullMarked;
