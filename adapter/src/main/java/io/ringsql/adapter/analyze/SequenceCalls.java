package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.ringsql.adapter.parse.statement.SequenceSyntax;
import io.ringsql.adapter.type.function.Library;
import io.ringsql.adapter.type.function.Routine;
import io.ringsql.adapter.type.function.SequenceFunctions;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Maps the ways to call on a sequence onto the routines of the library, for one query. */
final class SequenceCalls {

  private final Supplier<Boolean> changesSequence;
  private final UnaryOperator<SqlNode> normalizer;

  SequenceCalls(SqlNode query, UnaryOperator<SqlNode> normalizer) {
    this.changesSequence =
        Suppliers.memoize(
            () ->
                SequenceSyntax.callsIn(query).stream()
                    .map(SequenceSyntax::functionOf)
                    .filter(Objects::nonNull)
                    .anyMatch(SequenceFunctions::changesSequence));
    this.normalizer = normalizer;
  }

  /** Returns null for any other call. */
  @Nullable SqlNode normalize(SqlCall call) {
    String name = SequenceSyntax.functionOf(call);
    if (name == null) {
      return null;
    }
    // Where CURRVAL cannot change, it can be a key to read by.
    boolean fixed = !SequenceFunctions.changesSequence(name) && !changesSequence.get();
    Routine routine = requireNonNull(Library.find(name));
    return FunctionCalls.labelled(
        fixed ? routine.asDeterministic() : routine,
        name,
        call.getParserPosition(),
        SequenceSyntax.operandsOf(call).stream().map(normalizer).toList());
  }
}
