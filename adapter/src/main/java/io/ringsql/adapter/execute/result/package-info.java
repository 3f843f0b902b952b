/** What a statement gives back, in terms that need neither Calcite nor a store. */
@NullMarked
package io.ringsql.adapter.execute.result;

import org.jspecify.annotations.NullMarked;
