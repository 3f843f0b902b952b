/** Values to and from bytes, for both disk and wire. */
@NullMarked
package io.ringsql.storage.codec;

import org.jspecify.annotations.NullMarked;
