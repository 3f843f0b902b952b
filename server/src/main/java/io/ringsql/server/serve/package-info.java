/**
 * {@code ringsql serve}: Avatica's protocol and our extension to it, in front of any store. Each
 * user's connections live apart, so no id that a client sends can name another user's.
 */
@NullMarked
package io.ringsql.server.serve;

import org.jspecify.annotations.NullMarked;
