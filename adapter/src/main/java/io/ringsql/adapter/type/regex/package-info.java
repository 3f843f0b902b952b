/**
 * PostgreSQL's regular expressions. They are parsed here and restated for Java's engine, in which
 * much of the same syntax means something else.
 */
@NullMarked
package io.ringsql.adapter.type.regex;

import org.jspecify.annotations.NullMarked;
