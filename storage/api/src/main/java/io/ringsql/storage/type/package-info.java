/** Column types: the Java class of their values, their one order, and their bytes. */
@NullMarked
package io.ringsql.storage.type;

import org.jspecify.annotations.NullMarked;
