/**
 * The Avatica {@code Meta}: connections, statements and the catalog, addressed by handle. Nothing
 * here throws anything but {@code RingSqlException} for a failure that a user can cause, or
 * Avatica's own exception for a missing connection.
 */
@NullMarked
package io.ringsql.driver.meta;

import org.jspecify.annotations.NullMarked;
