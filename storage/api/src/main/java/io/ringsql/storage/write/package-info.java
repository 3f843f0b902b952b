/** Writes as values. Each carries its timestamp, so applying one twice changes nothing. */
@NullMarked
package io.ringsql.storage.write;

import org.jspecify.annotations.NullMarked;
