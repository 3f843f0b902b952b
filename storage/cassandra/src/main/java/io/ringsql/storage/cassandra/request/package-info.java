/** Preparing, sending and awaiting CQL. */
@NullMarked
package io.ringsql.storage.cassandra.request;

import org.jspecify.annotations.NullMarked;
