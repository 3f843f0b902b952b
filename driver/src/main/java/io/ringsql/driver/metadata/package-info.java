/** {@code DatabaseMetaData}, in layers: fixed answers below, and the catalog on top. */
@NullMarked
package io.ringsql.driver.metadata;

import org.jspecify.annotations.NullMarked;
