package io.ringsql.storage.type;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value of a ROW type. */
public record RowValue(List<String> names, List<@Nullable Object> fields) {}
