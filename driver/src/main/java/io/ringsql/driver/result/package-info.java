/** Result sets, and the conversions between RingSQL's values and JDBC's. */
@NullMarked
package io.ringsql.driver.result;

import org.jspecify.annotations.NullMarked;
