/** Ends planning or evaluation early. Every stage checks here, the functions too. */
@NullMarked
package io.ringsql.adapter.type.cancellation;

import org.jspecify.annotations.NullMarked;
