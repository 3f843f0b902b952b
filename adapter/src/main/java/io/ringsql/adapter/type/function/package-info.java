/**
 * The library of scalar functions and arithmetic operators. Each overload states its types beside
 * its code, and both validation and evaluation choose among them by the same rule.
 */
@NullMarked
package io.ringsql.adapter.type.function;

import org.jspecify.annotations.NullMarked;
