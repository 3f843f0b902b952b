/** A statement's warnings, which every stage from analysis on may add to. */
@NullMarked
package io.ringsql.adapter.analyze.warning;

import org.jspecify.annotations.NullMarked;
