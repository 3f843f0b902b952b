/** Where rows are: partition keys, their tokens, and slices of a partition. */
@NullMarked
package io.ringsql.storage.key;

import org.jspecify.annotations.NullMarked;
