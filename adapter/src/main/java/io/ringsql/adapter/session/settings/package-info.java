/** Connection URLs and properties, read and checked before anything is opened. */
@NullMarked
package io.ringsql.adapter.session.settings;

import org.jspecify.annotations.NullMarked;
