package io.ringsql.storage.read;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some of a read's rows, each with one field for each selector. It may be empty before the end.
 *
 * @param rowsExamined the live rows that were tested against the filter to fill this page
 */
public record Page(List<@Nullable Object[]> rows, long rowsExamined) {}
