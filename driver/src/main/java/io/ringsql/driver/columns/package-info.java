/** The public API for those who think in columns. It starts at {@link ColumnFamilies}. */
@NullMarked
package io.ringsql.driver.columns;

import org.jspecify.annotations.NullMarked;
