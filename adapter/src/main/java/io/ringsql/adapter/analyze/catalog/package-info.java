/** A store's keyspaces and tables, as Calcite sees them. */
@NullMarked
package io.ringsql.adapter.analyze.catalog;

import org.jspecify.annotations.NullMarked;
