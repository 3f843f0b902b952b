/**
 * RingSQL's types as Calcite sees them. A type says only which values it holds and how they are
 * ordered: none has a length, precision or scale, so Calcite has no reason to pad, cut or round.
 */
@NullMarked
package io.ringsql.adapter.type;

import org.jspecify.annotations.NullMarked;
