/** Plans INSERT, UPDATE and DELETE, each as the queries that find or compute its rows. */
@NullMarked
package io.ringsql.adapter.plan.write;

import org.jspecify.annotations.NullMarked;
