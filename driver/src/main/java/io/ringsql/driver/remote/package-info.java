/** The client of {@code ringsql serve}, behind {@code jdbc:ringsql:avatica://} URLs. */
@NullMarked
package io.ringsql.driver.remote;

import org.jspecify.annotations.NullMarked;
