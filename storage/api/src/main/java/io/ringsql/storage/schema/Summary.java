package io.ringsql.storage.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A materialized view that holds a query's result as of its last refresh.
 *
 * <p>Each refresh fills a stored table of its own, called a generation. All generations have the
 * summary's name and differ only in their ids, and no keyspace lists them among its tables.
 *
 * @param shape what each generation is like. Its id is 0, under which no store has rows
 * @param zone the time zone in which the query runs
 * @param mayScan whether a refresh runs the query as if it had the hint FULL_SCAN
 */
public record Summary(
    SavedView definition,
    Table shape,
    ZoneId zone,
    @Nullable Duration refreshEvery,
    @Nullable Duration gracePeriod,
    boolean mayScan,
    SummaryState state) {
  /** How far ahead of the reader's clock the time of a refresh may be. */
  public static final Duration MAX_SKEW = Duration.ofSeconds(5);

  /** Returns a summary that was never refreshed, whose rows will be like those of {@code table}. */
  public static Summary of(
      SavedView definition,
      Table table,
      ZoneId zone,
      @Nullable Duration refreshEvery,
      @Nullable Duration gracePeriod,
      boolean mayScan) {
    return new Summary(
        definition, table.asSummary(), zone, refreshEvery, gracePeriod, mayScan, SummaryState.NEW);
  }

  public String keyspace() {
    return definition.keyspace();
  }

  public String name() {
    return definition.name();
  }

  public String qualifiedName() {
    return definition.qualifiedName();
  }

  public boolean isFilled() {
    return state.contents() != null;
  }

  /** Returns the number of rows, which is 0 unless it is filled. */
  public long rowCount() {
    return state.contents() == null ? 0 : state.contents().rowCount();
  }

  /** Returns when the reading began for its oldest rows, if it is filled. */
  public @Nullable Instant asOf() {
    return state.contents() == null ? null : state.contents().asOf();
  }

  /** Returns the generation that queries read, or the shape if it is not filled. */
  public Table table() {
    return state.current() == null ? shape : tableOf(state.current());
  }

  public Table tableOf(SummaryState.Generation generation) {
    return shape.withId(generation.tableId());
  }

  /** Returns every generation that a store holds rows for. */
  public Stream<Table> storedTables() {
    return state.generations().map(this::tableOf);
  }

  /**
   * Says whether other queries may be answered from this summary.
   *
   * @param now by the store's clock
   */
  public boolean standsIn(Schema schema, Instant now, ZoneId reader) {
    Instant asOf = asOf();
    if (gracePeriod == null || asOf == null || !reader.getRules().equals(zone.getRules())) {
      return false;
    }
    Duration age = Duration.between(asOf, now);
    return age.compareTo(gracePeriod) <= 0
        && !age.plus(MAX_SKEW).isNegative()
        && isIntactIn(schema);
  }

  /** Says whether it was filled from the very tables and views that {@code schema} has. */
  public boolean isIntactIn(Schema schema) {
    return state.contents() != null && basisIn(schema).equals(state.contents().basis());
  }

  /**
   * Returns a number for each table and view under this summary, at any depth. It changes when the
   * table is truncated or made again, or the view is replaced.
   */
  public List<Long> basisIn(Schema schema) {
    List<Long> basis = new ArrayList<>();
    for (SavedView.Source source : schema.sourcesUnder(definition)) {
      basis.add(
          schema
              .findDefinition(source.keyspace(), source.name())
              .map(
                  view ->
                      UUID.nameUUIDFromBytes(view.query().getBytes(UTF_8))
                          .getLeastSignificantBits())
              .or(() -> schema.findTable(source.keyspace(), source.name()).map(Table::id))
              .orElse(0L));
    }
    return basis;
  }

  /** Says whether the two are defined alike, whatever their rows. */
  public boolean isLike(Summary other) {
    return with(other.state).equals(other);
  }

  public Summary with(SummaryState changed) {
    return new Summary(definition, shape, zone, refreshEvery, gracePeriod, mayScan, changed);
  }

  public Summary allowingScans() {
    return new Summary(definition, shape, zone, refreshEvery, gracePeriod, true, state);
  }

  Summary withShape(Table changed) {
    return new Summary(
        definition, changed.withId(0), zone, refreshEvery, gracePeriod, mayScan, state);
  }
}
