/** Backups of a running embedded store or ring: taking one, its files, and restoring it. */
@NullMarked
package io.ringsql.tools.backup;

import org.jspecify.annotations.NullMarked;
