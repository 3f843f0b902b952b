/** What expressions and operators share while one statement runs. */
@NullMarked
package io.ringsql.adapter.runtime;

import org.jspecify.annotations.NullMarked;
