/** The demo: a small ring in a temporary folder, real data, and a tour. */
@NullMarked
package io.ringsql.server.demo;

import org.jspecify.annotations.NullMarked;
