/** Copies of a data folder, taken while another process writes to it. */
@NullMarked
package io.ringsql.storage.local.image;

import org.jspecify.annotations.NullMarked;
