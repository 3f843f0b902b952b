/**
 * What the JDBC classes and the server's front ends need of a connection, wherever its statements
 * run, with no protocol's types. Every failure is a {@code RingSqlException}.
 */
@NullMarked
package io.ringsql.driver.link;

import org.jspecify.annotations.NullMarked;
