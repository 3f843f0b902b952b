/**
 * EXPLAIN ADVICE. Each statement that it offers has been tried: the queries were planned again, for
 * the schema as that statement would leave it.
 */
@NullMarked
package io.ringsql.adapter.session.advice;

import org.jspecify.annotations.NullMarked;
