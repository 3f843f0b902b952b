package io.ringsql.storage.ring;

import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Ownership;
import io.ringsql.storage.ring.placement.Replicas;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A part of a read's source that one group of replicas holds, so one request can ask for it. */
record ReadPart(Source source, Replicas replicas, List<Address> coordinators) {
  /** Each page's request repeats its part's keys, so there must not be too many. */
  private static final int MAX_KEYS = 256;

  /**
   * Splits a source by its groups of replicas, in an order that depends only on the placement.
   *
   * @param wanted token ranges are cut further to make about this many parts
   */
  static List<ReadPart> split(Source source, Ownership ownership, int wanted) {
    if (source instanceof Source.Partitions listed) {
      return splitKeys(listed, ownership);
    }
    if (source instanceof Source.Indexed indexed) {
      return splitRanges(indexed.ranges(), indexed::within, ownership, 1);
    }
    Source.TokenRanges scan = (Source.TokenRanges) source;
    return splitRanges(
        scan.ranges(), ranges -> new Source.TokenRanges(ranges, scan.slices()), ownership, wanted);
  }

  private static List<ReadPart> splitKeys(Source.Partitions source, Ownership ownership) {
    if (source.partitions().size() == 1) {
      return List.of(ofKeys(source.partitions(), ownership));
    }
    Map<Integer, List<Source.Partition>> groups = new LinkedHashMap<>();
    source.partitions().stream()
        .sorted(Comparator.comparing(Source.Partition::key))
        .forEachOrdered(
            partition ->
                groups
                    .computeIfAbsent(
                        ownership.replicas(partition.key().token()).group(),
                        group -> new ArrayList<>())
                    .add(partition));
    List<ReadPart> parts = new ArrayList<>();
    for (List<Source.Partition> group : groups.values()) {
      for (int from = 0; from < group.size(); from += MAX_KEYS) {
        int to = Math.min(group.size(), from + MAX_KEYS);
        parts.add(ofKeys(group.subList(from, to), ownership));
      }
    }
    return parts;
  }

  private static ReadPart ofKeys(List<Source.Partition> keys, Ownership ownership) {
    Replicas replicas = ownership.replicas(keys.get(0).key().token());
    return new ReadPart(new Source.Partitions(keys), replicas, replicas.nodes());
  }

  private static List<ReadPart> splitRanges(
      List<TokenRange> ranges,
      Function<List<TokenRange>, Source> narrowed,
      Ownership ownership,
      int wanted) {
    Map<Integer, List<TokenRange>> groups = new LinkedHashMap<>();
    for (TokenRange range : ranges) {
      for (Ownership.OwnedRange owned : ownership.cut(range)) {
        groups
            .computeIfAbsent(owned.replicas().group(), group -> new ArrayList<>())
            .add(owned.range());
      }
    }
    List<ReadPart> parts = new ArrayList<>();
    for (List<TokenRange> group : groups.values()) {
      Replicas replicas = ownership.replicas(group.get(0).last());
      for (List<TokenRange> piece : cut(group, (wanted + groups.size() - 1) / groups.size())) {
        // The replicas take turns at coordinating.
        List<Address> rotated = new ArrayList<>(replicas.nodes());
        Collections.rotate(rotated, parts.size());
        parts.add(new ReadPart(narrowed.apply(piece), replicas, rotated));
      }
    }
    return parts;
  }

  /** Cuts ranges into at most {@code count} runs of neighbours. */
  private static List<List<TokenRange>> cut(List<TokenRange> ranges, int count) {
    int cuts = (count + ranges.size() - 1) / ranges.size();
    List<TokenRange> finer = ranges.stream().flatMap(range -> range.split(cuts).stream()).toList();
    int run = (finer.size() + count - 1) / count;
    List<List<TokenRange>> runs = new ArrayList<>();
    for (int from = 0; from < finer.size(); from += run) {
      runs.add(finer.subList(from, Math.min(finer.size(), from + run)));
    }
    return runs;
  }
}
