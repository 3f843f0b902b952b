/**
 * Values at run time: their text, their equality and the conversions among their classes. Nothing
 * here knows Calcite, or depends on the JVM's zone, locale or charset.
 */
@NullMarked
package io.ringsql.adapter.type.value;

import org.jspecify.annotations.NullMarked;
