/** The boundary between SQL and storage. Nothing above {@code Store} knows which store it has. */
@NullMarked
package io.ringsql.storage;

import org.jspecify.annotations.NullMarked;
