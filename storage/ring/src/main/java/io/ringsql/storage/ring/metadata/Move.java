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
 * A change of who holds what, while it is under way. Reads and writes then need a quorum of the old
 * replicas and one of the new, so it can end or be amended at any moment at which the rows are
 * copied.
 *
 * @param target the members once it ends
 * @param lost dead members, from which nothing is copied and for which nothing waits
 * @param formerFactors of the keyspaces whose replication factor is changing
 * @param finished the nodes that have copied their share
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
