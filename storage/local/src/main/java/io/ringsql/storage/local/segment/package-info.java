/**
 * Column segments: the live rows of a key span, by column, from which scans are answered. They are
 * derived from the rows, and can be dropped at any time. Each commit notes its keys in the {@code
 * SegmentDirectory}, and a scan reads those rows again into an {@code Overlay}. {@code Segments}
 * decides what to build, and a {@code LocalRead} chooses between segments and rows.
 */
@NullMarked
package io.ringsql.storage.local.segment;

import org.jspecify.annotations.NullMarked;
