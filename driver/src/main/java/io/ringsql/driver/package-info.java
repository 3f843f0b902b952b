/** The JDBC driver: connections and statements, on top of the {@code meta} package. */
@NullMarked
package io.ringsql.driver;

import org.jspecify.annotations.NullMarked;
