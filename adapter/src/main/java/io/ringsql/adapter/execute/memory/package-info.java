/** How much heap rows take, and the accounts in which operators count it. */
@NullMarked
package io.ringsql.adapter.execute.memory;

import org.jspecify.annotations.NullMarked;
