package io.ringsql.testing.faults;

import io.ringsql.testing.faults.ClientOperation.Delete;
import io.ringsql.testing.faults.ClientOperation.Outcome;
import io.ringsql.testing.faults.ClientOperation.Read;
import io.ringsql.testing.faults.ClientOperation.Row;
import io.ringsql.testing.faults.ClientOperation.Rows;
import io.ringsql.testing.faults.ClientOperation.Write;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Checks the reads of one row against its writes and deletes.
 *
 * <p>Each write or delete makes a version, stamped between its start and its end by the ring's
 * time, and the newest version wins. So one whose outcome is unknown may appear at any later time,
 * but never over a version that was begun after it ended. A read must return a version that was not
 * known to be replaced when the read began.
 */
final class RowChecker {
  private static final long NEVER = Long.MAX_VALUE;

  private static final class Version {
    final ClientOperation origin;

    /** Null where the row is absent. */
    final Long value;

    /** From when every read must return this version or a newer one. */
    long visibleFrom;

    /** The earliest operation to end that proves a newer version, or null. */
    ClientOperation replacedBy;

    Version(ClientOperation origin, Long value) {
      this.origin = origin;
      this.value = value;
      this.visibleFrom = origin.isAcknowledged() ? origin.end() : NEVER;
    }

    void replace(ClientOperation proof) {
      if (replacedBy == null || proof.end() < replacedBy.end()) {
        replacedBy = proof;
      }
    }

    boolean explains(ClientOperation read) {
      return origin.outcome() != Outcome.FAILED
          && origin.start() <= read.end()
          && (replacedBy == null || replacedBy.end() >= read.start());
    }
  }

  private final Row row;
  private final List<Version> versions = new ArrayList<>();
  private final List<ClientOperation> reads = new ArrayList<>();

  RowChecker(Row row, List<ClientOperation> history) {
    this.row = row;
    versions.add(
        new Version(new ClientOperation(new Delete(Rows.ALL), -1, -1, Outcome.ACKNOWLEDGED), null));
    for (ClientOperation operation : history) {
      if (operation.action() instanceof Write write && write.row().equals(row)) {
        versions.add(new Version(operation, write.value()));
      } else if (operation.action() instanceof Delete delete && delete.rows().contains(row)) {
        versions.add(new Version(operation, null));
      } else if (operation.action() instanceof Read read
          && operation.isAcknowledged()
          && (read.rows().contains(row) || read.found().containsKey(row))) {
        reads.add(operation);
      }
    }
    reads.sort(Comparator.comparingLong(ClientOperation::start));
  }

  Optional<String> firstViolation() {
    for (Version version : versions) {
      if (version.origin.isAcknowledged()) {
        replaceThoseEndedBefore(version.origin.start(), version.origin);
      }
    }
    for (ClientOperation read : reads) {
      Long found = ((Read) read.action()).found().get(row);
      List<Version> alike = versions.stream().filter(v -> Objects.equals(v.value, found)).toList();
      List<Version> sources = alike.stream().filter(v -> v.explains(read)).toList();
      if (sources.isEmpty()) {
        String seen = found == null ? "nothing" : found.toString();
        return Optional.of(read + " found " + seen + " in " + row + ": " + why(read, alike));
      }
      learnFrom(read, found, sources);
    }
    return Optional.empty();
  }

  private void learnFrom(ClientOperation read, Long found, List<Version> sources) {
    replaceThoseEndedBefore(
        sources.stream().mapToLong(source -> source.origin.start()).min().orElseThrow(), read);
    for (Version version : versions) {
      if (version.visibleFrom < read.start() && !Objects.equals(version.value, found)) {
        version.replace(read);
      }
    }
    if (sources.size() == 1) {
      sources.get(0).visibleFrom = Math.min(sources.get(0).visibleFrom, read.end());
    }
  }

  private void replaceThoseEndedBefore(long time, ClientOperation proof) {
    for (Version version : versions) {
      if (version.origin.end() < time) {
        version.replace(proof);
      }
    }
  }

  private static String why(ClientOperation read, List<Version> alike) {
    Version closest =
        alike.stream()
            .filter(version -> version.origin.start() <= read.end())
            .max(Comparator.comparingLong(version -> version.origin.start()))
            .orElse(null);
    if (closest == null) {
      return "nobody had written that";
    }
    if (closest.origin.outcome() == Outcome.FAILED) {
      return "a refused statement was applied, " + closest.origin;
    }
    ClientOperation proof = closest.replacedBy;
    if (proof.action() instanceof Write) {
      return "an acknowledged write was lost, " + proof;
    }
    if (proof.action() instanceof Delete) {
      return "a deleted row returned, after " + proof;
    }
    return "reads went backwards, after " + proof;
  }
}
