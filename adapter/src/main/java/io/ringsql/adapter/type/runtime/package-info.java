/**
 * What evaluating an expression needs, at any stage: the execution, its memory, and cancellation.
 */
@NullMarked
package io.ringsql.adapter.type.runtime;

import org.jspecify.annotations.NullMarked;
