/** The store that runs inside the client's process, on one folder. */
@NullMarked
package io.ringsql.storage.local.embedded;

import org.jspecify.annotations.NullMarked;
