package io.ringsql.adapter.plan.summary;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.security.Rights;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/**
 * A summary that a plan reads in place of what its query names.
 *
 * @param isCopy whether it has a row for each of the table's
 */
public record SummaryUse(Summary summary, boolean isCopy) {
  /** Says so, and how old the answer is. */
  public String notice(ZoneId zone, Rights reader) {
    return "Answered from %s, as of %s"
        .formatted(
            reader.mayRead(summary.keyspace(), summary.name())
                ? "the summary " + summary.qualifiedName()
                : "a summary",
            ValueText.format(requireNonNull(summary.asOf()).truncatedTo(ChronoUnit.SECONDS), zone));
  }
}
