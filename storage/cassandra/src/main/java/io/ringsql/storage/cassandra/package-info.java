/** The {@code Store} on an Apache Cassandra cluster. */
@NullMarked
package io.ringsql.storage.cassandra;

import org.jspecify.annotations.NullMarked;
