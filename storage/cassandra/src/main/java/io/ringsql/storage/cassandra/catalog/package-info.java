/** The cluster's keyspaces and tables, as RingSQL's schema. */
@NullMarked
package io.ringsql.storage.cassandra.catalog;

import org.jspecify.annotations.NullMarked;
