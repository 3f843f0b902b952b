/**
 * What the JDBC classes and the Avatica {@code Meta} need of a connection, wherever its statements
 * run. Every failure is a {@code RingSqlException}.
 */
@NullMarked
package io.ringsql.driver.link;

import org.jspecify.annotations.NullMarked;
