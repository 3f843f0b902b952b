/** The part of a schema that a server's user may see. */
@NullMarked
package io.ringsql.adapter.analyze.rights;

import org.jspecify.annotations.NullMarked;
