/** Connection URLs and properties, read and checked before anything is opened. */
@NullMarked
package io.ringsql.adapter.settings;

import org.jspecify.annotations.NullMarked;
