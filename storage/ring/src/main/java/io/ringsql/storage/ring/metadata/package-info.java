/** Schema and membership as one immutable value, numbered by an epoch. */
@NullMarked
package io.ringsql.storage.ring.metadata;

import org.jspecify.annotations.NullMarked;
