package io.ringsql.storage.schema;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The generations of a {@link Summary}, and how its refreshes went.
 *
 * @param revision rises with each change to this state
 * @param current the generation that queries read. It is null exactly if {@code contents} is
 * @param building those that refreshes are filling, or were until they were killed
 * @param retired the generation before the current one, while it is kept for running queries
 * @param failure that of the last refresh, if it failed
 */
public record SummaryState(
    long revision,
    @Nullable Generation current,
    @Nullable Contents contents,
    List<Generation> building,
    @Nullable Generation retired,
    @Nullable Failure failure) {
  public static final SummaryState NEW = new SummaryState(0, null, null, List.of(), null, null);

  /**
   * One stored table of a summary's rows.
   *
   * @param token a random number by which its refresh knows it
   * @param revision the state's, once its refresh had begun
   */
  public record Generation(long token, long tableId, long revision, Instant began) {}

  /**
   * What the current generation holds.
   *
   * @param asOf when the reading began for its oldest rows
   * @param basis the {@link Summary#basisIn basis} of all its rows, if they have one and the same
   * @param refreshed when the last refresh ended, which may have been a partial one
   */
  public record Contents(
      long rowCount,
      Instant asOf,
      @Nullable List<Long> basis,
      Instant refreshed,
      FullRefresh lastFull) {
    public Contents {
      basis = basis == null ? null : List.copyOf(basis);
    }
  }

  /** A refresh of all rows, with the revision of its generation. */
  public record FullRefresh(long revision, Instant began, Instant ended) {}

  public record Failure(Instant time, String message) {}

  public SummaryState {
    building = List.copyOf(building);
  }

  public Stream<Generation> generations() {
    return Stream.of(Stream.ofNullable(current), building.stream(), Stream.ofNullable(retired))
        .flatMap(some -> some);
  }

  public Optional<Generation> findBuilding(long token) {
    return building.stream().filter(each -> each.token() == token).findFirst();
  }

  SummaryState withoutBasis() {
    Contents old = contents;
    Contents changed =
        old == null
            ? null
            : new Contents(old.rowCount(), old.asOf(), null, old.refreshed(), old.lastFull());
    return new SummaryState(revision, current, changed, building, retired, failure);
  }

  /** Returns this for a store whose clients share no schema version from which to take ids. */
  public SummaryState withTokensAsIds() {
    UnaryOperator<Generation> renamed =
        old -> new Generation(old.token(), old.token(), old.revision(), old.began());
    return new SummaryState(
        revision,
        current == null ? null : renamed.apply(current),
        contents,
        building.stream().map(renamed).toList(),
        retired == null ? null : renamed.apply(retired),
        failure);
  }
}
