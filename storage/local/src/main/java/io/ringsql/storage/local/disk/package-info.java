/** One machine's data in a folder, on RocksDB. {@code LocalData} is the way in. */
@NullMarked
package io.ringsql.storage.local.disk;

import org.jspecify.annotations.NullMarked;
