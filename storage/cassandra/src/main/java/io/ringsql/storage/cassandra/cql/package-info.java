/** CQL text and the bytes bound to it, built by pure functions that know nothing of a session. */
@NullMarked
package io.ringsql.storage.cassandra.cql;

import org.jspecify.annotations.NullMarked;
