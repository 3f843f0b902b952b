/** What a statement gives back, in terms that need neither Calcite nor a store. */
@NullMarked
package io.ringsql.adapter.result;

import org.jspecify.annotations.NullMarked;
