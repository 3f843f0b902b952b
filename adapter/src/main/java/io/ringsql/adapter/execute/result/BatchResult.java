package io.ringsql.adapter.execute.result;

import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.storage.error.RingSqlException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a batch.
 *
 * @param counts an update count for each leading entry that is known to be applied
 * @param failure why the next entry failed, or null if there are counts for all
 */
public record BatchResult(
    List<Long> counts, List<Warning> warnings, @Nullable RingSqlException failure) {}
