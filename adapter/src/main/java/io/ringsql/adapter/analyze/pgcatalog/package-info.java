/** A schema as the objects of PostgreSQL's catalog, with their OIDs, names and definitions. */
@NullMarked
package io.ringsql.adapter.analyze.pgcatalog;

import org.jspecify.annotations.NullMarked;
