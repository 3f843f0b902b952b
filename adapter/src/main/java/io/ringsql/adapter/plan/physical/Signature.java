package io.ringsql.adapter.plan.physical;

import io.ringsql.adapter.type.ValueType;
import java.util.List;

/**
 * What a statement takes and gives, known without running it.
 *
 * @param columns empty unless the statement returns rows
 */
public record Signature(List<ValueType> parameters, List<ResultColumn> columns) {
  public static final Signature NONE = new Signature(List.of(), List.of());
}
