package io.ringsql.storage.ring.metadata;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A change of replicas that is under way, because a node joins or leaves or a replication factor
 * changes.
 *
 * <p>During a move, reads and writes need a quorum of the old replicas and a quorum of the new
 * ones. So once the existing rows are copied, the move can safely end or be amended at any moment.
 *
 * @param target the members once it ends
 * @param lost dead members, from which nothing is copied and for which nothing waits
 * @param formerFactors the old replication factor of each keyspace whose factor is changing
 * @param finished the nodes that have copied their part of the rows
 */
public record Move(
    List<Member> target,
    List<Address> lost,
    Map<String, Integer> formerFactors,
    List<Address> finished) {
  public Move {
    target = List.copyOf(target);
    lost = List.copyOf(lost);
    formerFactors = Collections.unmodifiableMap(new TreeMap<>(formerFactors));
    finished = List.copyOf(finished);
  }

  public static Move to(List<Member> target) {
    return new Move(target, List.of(), Map.of(), List.of());
  }

  static Move read(Decoder in) {
    List<Member> target = in.readList(() -> Member.read(in));
    List<Address> lost = in.readList(() -> Address.read(in));
    Map<String, Integer> factors = new HashMap<>();
    in.readList(() -> Map.entry(in.readString(), in.readVarInt()))
        .forEach(factor -> factors.put(factor.getKey(), factor.getValue()));
    return new Move(target, lost, factors, in.readList(() -> Address.read(in)));
  }

  void write(Encoder out) {
    out.writeList(target, member -> member.write(out))
        .writeList(lost, node -> node.write(out))
        .writeList(
            formerFactors.entrySet(),
            factor -> out.writeString(factor.getKey()).writeVarLong(factor.getValue()))
        .writeList(finished, node -> node.write(out));
  }
}
