/** Opening the Java driver's session, what it knows of the nodes, and what its failures mean. */
@NullMarked
package io.ringsql.storage.cassandra.session;

import org.jspecify.annotations.NullMarked;
