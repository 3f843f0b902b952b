/** DDL as written, to the schema changes that a store applies. */
@NullMarked
package io.ringsql.adapter.analyze.ddl;

import org.jspecify.annotations.NullMarked;
