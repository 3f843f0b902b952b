/**
 * RingSQL's extension to Avatica's protocol, which both its client and its server use. A request is
 * a POST of a connection id, an {@code Operation} and that operation's fields.
 */
@NullMarked
package io.ringsql.driver.wire;

import org.jspecify.annotations.NullMarked;
