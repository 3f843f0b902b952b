/**
 * Connections and statements whose session runs in this process. They know no protocol, so the JDBC
 * classes and each front end of the server use the same ones.
 */
@NullMarked
package io.ringsql.driver.local;

import org.jspecify.annotations.NullMarked;
