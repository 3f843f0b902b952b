/** The files of a data folder, read as bytes, without opening RocksDB. */
@NullMarked
package io.ringsql.storage.local.files;

import org.jspecify.annotations.NullMarked;
