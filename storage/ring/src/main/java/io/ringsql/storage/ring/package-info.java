/** The token-aware client: a {@code Store} that sends each request to a replica of its rows. */
@NullMarked
package io.ringsql.storage.ring;

import org.jspecify.annotations.NullMarked;
