/** What expressions and operators share while one statement runs. */
@NullMarked
package io.ringsql.adapter.execute;

import org.jspecify.annotations.NullMarked;
