/** How the single jar logs. A project that depends on the driver's module does not use this. */
@NullMarked
package io.ringsql.driver.logging;

import org.jspecify.annotations.NullMarked;
