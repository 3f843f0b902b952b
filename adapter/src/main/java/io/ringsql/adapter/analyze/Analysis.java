package io.ringsql.adapter.analyze;

import java.util.List;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * A valid query as relational algebra.
 *
 * @param rowType the result's columns, under their labels, which may repeat
 * @param fieldOrigins for each result column, the qualified name of the table column that it shows
 */
public record Analysis(
    RelRoot root,
    RelDataType rowType,
    List<@Nullable List<String>> fieldOrigins,
    List<RelDataType> parameterTypes) {}
