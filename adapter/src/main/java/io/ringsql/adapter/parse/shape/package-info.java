/**
 * What can be learnt from SQL text without parsing it: where statements end, and a statement's
 * shape, under which its plan is cached.
 */
@NullMarked
package io.ringsql.adapter.parse.shape;

import org.jspecify.annotations.NullMarked;
