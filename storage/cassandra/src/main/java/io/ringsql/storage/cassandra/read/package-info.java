/** A read as steps of one request each, of which a few run at a time. */
@NullMarked
package io.ringsql.storage.cassandra.read;

import org.jspecify.annotations.NullMarked;
