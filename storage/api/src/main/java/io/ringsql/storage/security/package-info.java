/** TLS and users, as nodes, the query server and their clients share them. */
@NullMarked
package io.ringsql.storage.security;

import org.jspecify.annotations.NullMarked;
