package io.ringsql.storage.ring.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ringsql.storage.key.TokenRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TokenRingTest {
  private static final Member A = member(1, List.of(-100L, 50L));
  private static final Member B = member(2, List.of(0L, 10L));
  private static final Member C = member(3, List.of(100L));
  private static final TokenRing SMALL = new TokenRing(List.of(A, B, C));

  @Test
  void replicasAreTheNextDistinctNodesClockwise() {
    assertThat(SMALL.replicas(0, 2)).containsExactly(B.address(), A.address());
    assertThat(SMALL.replicas(11, 2)).containsExactly(A.address(), C.address());
    assertThat(SMALL.replicas(100, 1)).containsExactly(C.address());
    assertThat(SMALL.replicas(101, 2)).containsExactly(A.address(), B.address());
  }

  @Test
  void smallerRingKeepsACopyOnEveryMember() {
    assertThat(SMALL.replicas(7, 9)).hasSize(3);
    assertThat(settled(SMALL, 3).cut(TokenRange.ALL)).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1",
    "256, 1",
    "256 256 256, 3",
    "256 256 256 256 64, 3",
    "8 256, 10",
    "64 1024 256 64, 3"
  })
  void sharesFollowCapacity(String capacities, int percent) {
    List<Member> members = ring(capacities);
    TokenRing ring = new TokenRing(members);
    double total = members.stream().mapToInt(Member::capacity).sum();

    assertThat(members.stream().flatMap(each -> each.tokens().stream())).doesNotHaveDuplicates();
    for (Member member : members) {
      assertThat(ring.share(member.address()))
          .isCloseTo(member.capacity() / total, withinPercentage(percent));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 5, 6, 10})
  void equalNodesHoldAboutAsManyCopies(int size) {
    List<Member> members = ring("256 ".repeat(size));
    Map<Address, Double> copies = new HashMap<>();
    for (Ownership.OwnedRange owned : settled(new TokenRing(members), 3).cut(TokenRange.ALL)) {
      double width = ((double) owned.range().last() - (double) owned.range().after()) / 0x1p64;
      owned.replicas().nodes().forEach(node -> copies.merge(node, width, Double::sum));
    }

    assertThat(copies.values())
        .hasSize(size)
        .allSatisfy(held -> assertThat(held).isCloseTo(3.0 / size, withinPercentage(10)));
  }

  @Test
  void partsCoverARangeAndAgreeWithItsTokens() {
    TokenRing ring = new TokenRing(ring("16 16 16 16 4"));
    Random random = new Random(1);
    for (int i = 0; i < 200; i++) {
      long[] ends = random.longs(2).sorted().toArray();
      TokenRange range = i == 0 ? TokenRange.ALL : new TokenRange(ends[0], ends[1]);
      long reached = range.after();
      for (Ownership.OwnedRange owned : settled(ring, 2).cut(range)) {
        assertThat(owned.range().after()).isEqualTo(reached);
        reached = owned.range().last();
        for (TokenRange piece : owned.range().split(8)) {
          for (long token : List.of(piece.after() + 1, piece.last())) {
            assertThat(ring.replicas(token, 2))
                .containsExactlyInAnyOrderElementsOf(owned.replicas().nodes());
          }
        }
      }
      assertThat(reached).isEqualTo(range.last());
    }
  }

  private static List<Member> ring(String capacities) {
    List<Member> members = new ArrayList<>();
    Pattern.compile(" ")
        .splitAsStream(capacities)
        .map(Integer::parseInt)
        .forEachOrdered(
            each -> members.add(member(members.size(), TokenAllocator.allocate(members, each))));
    return members;
  }

  private static Member member(int number, List<Long> tokens) {
    return new Member(new UUID(0, number), new Address("node" + number, 7420), tokens);
  }

  private static Ownership settled(TokenRing ring, int factor) {
    return new Ownership(ring, factor, ring, factor);
  }
}
