/** The JDBC driver: connections and statements, on top of the {@code link} package. */
@NullMarked
package io.ringsql.driver;

import org.jspecify.annotations.NullMarked;
