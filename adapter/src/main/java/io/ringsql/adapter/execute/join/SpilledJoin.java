package io.ringsql.adapter.execute.join;

import com.google.common.collect.AbstractIterator;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.hash.HashPartitions;
import io.ringsql.adapter.execute.spill.SpillFile;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.Positions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A hash join whose inputs do not fit in memory. Both are divided into files by key, and each pair
 * of files is joined alone. Rows that will not come apart, as without a key, are held in turns, and
 * the other file is read once for each turn.
 */
final class SpilledJoin {
  /** Dividing so few rows again costs more than an extra turn. */
  private static final int FEW_ROWS = 16;

  private final Execution execution;
  private final SpillSpace space;

  private SpilledJoin(Execution execution) {
    this.execution = execution;
    this.space = SpillSpace.of(execution);
  }

  /** Joins a side that has turned out too large to another, which may yet fit. */
  static BatchCursor of(Matching join, JoinInput tooLarge, JoinInput other, Execution execution) {
    SpilledJoin spilled = new SpilledJoin(execution);
    HashPartitions first = spilled.divide(tooLarge.stream(), join.held(), 0);
    fill(other);
    BatchCursor rows =
        other.isFull()
            ? spilled.joinAll(join, first, spilled.divide(other.stream(), join.streamed(), 0), 1)
            : HashJoin.probe(
                join.swapped(), other.toTable(), () -> first.each(same -> same), execution);
    return rows.onEnd(first::close);
  }

  private static void fill(JoinInput input) {
    while (!input.hasEnded() && !input.isFull()) {
      input.readAhead();
    }
  }

  private HashPartitions divide(BatchCursor rows, JoinSide side, int depth) {
    HashPartitions parts = new HashPartitions(space, depth);
    rows.drain(execution, batch -> parts.add(batch, side.keysOf(batch, execution)));
    parts.flush();
    return parts;
  }

  private BatchCursor joinAll(
      Matching join, HashPartitions held, HashPartitions streamed, int depth) {
    List<SpillFile> first = held.files();
    List<SpillFile> second = streamed.files();
    long mostRows = Math.min(rowsIn(first), rowsIn(second)) / 2;
    Iterator<BatchCursor> pairs =
        IntStream.range(0, first.size())
            .mapToObj(
                i ->
                    first.get(i).bytes() <= second.get(i).bytes()
                        ? joinPair(join, first.get(i), second.get(i), mostRows, depth)
                        : joinPair(join.swapped(), second.get(i), first.get(i), mostRows, depth))
            .iterator();
    return BatchCursor.concat(pairs).onEnd(held::close).onEnd(streamed::close);
  }

  private static long rowsIn(List<SpillFile> files) {
    return files.stream().mapToLong(SpillFile::rows).sum();
  }

  /** A file of over {@code mostRows} has hardly gained by the last division, and gets no other. */
  private BatchCursor joinPair(
      Matching join, SpillFile held, SpillFile streamed, long mostRows, int depth) {
    JoinInput input = new JoinInput(same -> held.read(), join.held(), execution);
    Runnable release =
        () -> {
          input.close();
          held.close();
          streamed.close();
        };
    fill(input);
    if (!input.isFull()) {
      return HashJoin.probe(join, input.toTable(), streamed::read, execution).onEnd(release);
    } else if (held.rows() > mostRows
        || held.rows() <= FEW_ROWS
        || depth == HashPartitions.MAX_DEPTH) {
      return inTurns(join, input, streamed).onEnd(release);
    }
    HashPartitions heldParts = divide(input.stream(), join.held(), depth);
    HashPartitions streamedParts = divide(streamed.read(), join.streamed(), depth);
    release.run();
    return joinAll(join, heldParts, streamedParts, depth + 1);
  }

  private BatchCursor inTurns(Matching join, JoinInput held, SpillFile streamed) {
    // One flag for each streamed row, kept by batch, since each turn reads the same batches.
    List<BitSet> matched = new ArrayList<>();
    return BatchCursor.concat(
        new AbstractIterator<>() {
          private boolean first = true;

          @Override
          protected @Nullable BatchCursor computeNext() {
            if (held.hasEnded()) {
              return endOfData();
            } else if (!first) {
              held.releaseTable();
              fill(held);
            }
            first = false;
            return turn(join, held.toTable(), streamed, matched, held.hasEnded());
          }
        });
  }

  private BatchCursor turn(
      Matching join, JoinTable table, SpillFile streamed, List<BitSet> matched, boolean last) {
    boolean[] heldMatched = join.flagsFor(table);
    PrimitiveIterator.OfInt places = IntStream.iterate(0, place -> place + 1).iterator();
    return streamed
        .read()
        .flatMap(
            batch -> {
              int place = places.nextInt();
              if (place == matched.size()) {
                matched.add(new BitSet());
              }
              BitSet earlier = matched.get(place);
              Probe probe =
                  new Probe(
                      join,
                      batch,
                      table.partnersOf(batch, join.streamed(), execution),
                      heldMatched,
                      execution);
              boolean[] flags = probe.matched();
              earlier.stream().forEach(row -> flags[row] = true);
              return probe
                  .results(last)
                  .onEnd(
                      () ->
                          Arrays.stream(Positions.where(flags.length, row -> flags[row]))
                              .forEach(earlier::set));
            })
        .followedBy(() -> join.heldAlone(table, heldMatched));
  }
}
