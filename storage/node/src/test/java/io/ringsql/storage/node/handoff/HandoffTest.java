package io.ringsql.storage.node.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.local.format.Deletion;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.Span;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.ring.transport.Transport;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real files, with the network and the disk's thread driven by hand. */
class HandoffTest {
  private static final Member ONE =
      new Member(UUID.randomUUID(), new Address("one", 1), List.of(1L));
  private static final Member TWO =
      new Member(UUID.randomUUID(), new Address("two", 1), List.of(2L));
  private static final Table TABLE =
      Table.builder("k", "t").column("k", ScalarType.INT).partitionKey("k").build();
  private static final Response DONE = new Response.Done();
  private static final Response BUSY = new Response.Failure(SqlState.OVERLOADED, "busy");
  private static final Response STALE =
      new Response.Stale(Metadata.founding(UUID.randomUUID(), ONE), false);

  private record Call(Address node, Request request, Transport.Receiver receiver) {
    Request.Hint hint() {
      return (Request.Hint) request;
    }

    List<StoredRow> rows() {
      return Update.decode(hint().entries()).rows();
    }
  }

  private final Queue<Call> calls = new ArrayDeque<>();
  private final Queue<Runnable> diskTasks = new ArrayDeque<>();
  private final Set<Address> up = new HashSet<>();
  private final List<Member> members = new ArrayList<>(List.of(ONE, TWO));
  private final Transport network =
      new Transport() {
        @Override
        public void send(Address node, Request request, Deadline deadline, Receiver receiver) {
          calls.add(new Call(node, request, receiver));
        }

        @Override
        public boolean isUp(Address node) {
          return up.contains(node);
        }
      };

  @TempDir Path folder;
  private Handoff handoff;

  @BeforeEach
  void open() {
    open(1 << 30);
  }

  @Test
  void keepsWhatFailsOrIsRefusedEvenAfterTheQuorum() {
    List<Address> both = List.of(ONE.address(), TWO.address());
    CompletableFuture<QuorumCall.Result> quorum =
        new QuorumCall(handoff, both, write(1, row(1, 1)), deadline(), DONE::equals).askAll(1);
    calls.remove().receiver().answered(DONE);
    assertThat(quorum).isDone();
    calls.remove().receiver().failed(SqlState.TIMEOUT.error("late"), true);
    assertThat(send(TWO, write(1, row(1, 2)), BUSY).refusals()).containsValue(BUSY);
    send(TWO, write(1, row(1, 3)), STALE);
    send(TWO, write(1, row(1, 4)), new Response.Failure(SqlState.DISK_FULL, "full"));
    send(TWO, Request.PING, BUSY);
    assertThat(files()).as("written by the caller's thread").isEmpty();

    tick();
    assertThat(calls).as("sent to a node that is down").isEmpty();
    assertThat(handoff.counts().pending()).isEqualTo(3);
    assertThat(deliverAll(TWO)).containsExactly(row(1, 1), row(1, 2), row(1, 3));
  }

  @Test
  void deliversManyInFewRequestsOneAtATime() {
    List<StoredRow> rows = IntStream.range(0, 100_000).mapToObj(i -> row(1, i)).toList();
    rows.forEach(row -> miss(ONE, write(1, row)));
    up.add(ONE.address());
    tick();
    List<StoredRow> delivered = new ArrayList<>();
    int requests = 0;
    for (; !calls.isEmpty(); requests++) {
      tick();
      assertThat(calls).hasSize(1);
      delivered.addAll(calls.element().rows());
      calls.remove().receiver().answered(DONE);
      runDiskTasks();
    }
    assertThat(requests).isBetween(2, 20);
    assertThat(delivered).isEqualTo(rows);
    assertEmpty();
  }

  @Test
  void aStaleEpochOrTableTakesNoOtherHintWithIt() {
    Deletion deletion = new Deletion(Span.startingWith(row(2, 9).key()), 9);
    byte[] mixed = new Update(List.of(row(1, 1), row(2, 2)), List.of(deletion)).encode();
    miss(ONE, new Request.ReplicaWrite(5, List.of(1L, 2L), mixed, false));
    miss(ONE, write(4, row(2, 3)));
    miss(ONE, write(5, row(2, 4)));
    up.add(ONE.address());
    tick();
    List<Update> taken = new ArrayList<>();
    for (Call call : calls) {
      boolean stale = call.hint().epoch() < 5 || call.hint().tables().contains(1L);
      if (!stale) {
        taken.add(Update.decode(call.hint().entries()));
      }
      call.receiver().answered(stale ? STALE : DONE);
    }
    runDiskTasks();
    assertThat(taken).containsExactly(new Update(List.of(row(2, 2), row(2, 4)), List.of(deletion)));
    assertEmpty();
  }

  @Test
  void aFailedDeliveryIsRepeatedAtTheNextTick() {
    miss(ONE, write(1, row(1, 1)));
    up.add(ONE.address());
    tick();
    miss(ONE, write(1, row(1, 2)));
    calls.remove().receiver().answered(BUSY);
    runDiskTasks();
    assertThat(calls).isEmpty();
    assertThat(deliverAll(ONE)).containsExactlyInAnyOrder(row(1, 1), row(1, 2));
  }

  @Test
  void aSuccessorAtTheSameAddressGetsNoHints() {
    miss(ONE, write(1, row(1, 1)));
    members.set(0, new Member(UUID.randomUUID(), ONE.address(), ONE.tokens()));
    assertThat(deliverAll(ONE)).isEmpty();
  }

  @Test
  void aRestartKeepsAllButATornTail() throws IOException {
    miss(ONE, write(1, row(1, 1)));
    miss(ONE, write(1, row(1, 2)));
    handoff.close();
    Path file = files().get(0);
    byte[] whole = Files.readAllBytes(file);
    int firstEnd = HintFile.HEADER_BYTES + (whole.length - HintFile.HEADER_BYTES) / 2;
    for (int length = 0; length <= whole.length; length++) {
      // A crash may cut a file short, or leave zeros in place of its end.
      for (int size : new int[] {length, whole.length}) {
        Files.write(file, Arrays.copyOf(Arrays.copyOf(whole, length), size));
        open();
        miss(ONE, write(1, row(1, 3)));
        boolean firstIsWhole =
            Arrays.equals(
                    Arrays.copyOf(Files.readAllBytes(file), firstEnd),
                    Arrays.copyOf(whole, firstEnd))
                && size >= firstEnd;
        boolean bothAreWhole = Arrays.equals(Files.readAllBytes(file), whole);
        assertThat(deliverAll(ONE))
            .isEqualTo(
                bothAreWhole
                    ? List.of(row(1, 1), row(1, 2), row(1, 3))
                    : firstIsWhole ? List.of(row(1, 1), row(1, 3)) : List.of(row(1, 3)));
      }
    }
  }

  @Test
  void aFileWithADamagedHeaderIsDroppedAndCounted() throws IOException {
    Files.write(folder.resolve(ONE.id() + ".1"), Arrays.copyOf(new byte[] {2, 0, 0, 0, 1}, 40));
    open();

    assertThat(deliverAll(ONE)).isEmpty();
    assertThat(handoff.counts().dropped()).isEqualTo(1);
  }

  @Test
  void spaceIsBoundedForAllMembersTogetherAndAcrossRestarts() {
    for (int run = 0; run < 2; run++) {
      open(2000);
      for (int i = 0; i < 100; i++) {
        miss(i % 2 == 0 ? ONE : TWO, write(1, row(1, i)));
        runDiskTasks();
      }
      HintCounts counts = handoff.counts();
      assertThat(counts.bytes())
          .isBetween(1900L, 2000L)
          .isEqualTo(files().stream().mapToLong(file -> file.toFile().length()).sum());
      assertThat(counts.dropped()).isEqualTo(run == 0 ? 100 - counts.pending() : 100);
    }
  }

  @Test
  void memoryIsBoundedWhileTheDiskStalls() {
    HintBuffer hintBuffer = new HintBuffer();
    Request.ReplicaWrite large = new Request.ReplicaWrite(1, List.of(1L), new byte[1 << 20], false);
    IntStream.range(0, 100).forEach(i -> hintBuffer.add(ONE.id(), large));
    HintBuffer.Contents contents = hintBuffer.takeAll();
    assertThat(contents.writes().get(ONE.id())).hasSize(64);
    assertThat(contents.refused()).isEqualTo(36);
  }

  @Test
  void hintsThatCannotBeWrittenAreCountedAndLaterOnesKept() throws IOException {
    Files.delete(folder);
    miss(ONE, write(1, row(1, 1)));
    runDiskTasks();
    assertThat(handoff.counts()).isEqualTo(new HintCounts(0, 0, 1));
    Files.createDirectory(folder);
    miss(ONE, write(1, row(1, 2)));
    assertThat(deliverAll(ONE)).containsExactly(row(1, 2));
  }

  private void open(long maxBytes) {
    handoff =
        new Handoff(folder, maxBytes, network, () -> List.copyOf(members), diskTasks::add, () -> 0);
  }

  private QuorumCall.Result send(Member target, Request request, Response answer) {
    Queue<Call> earlier = new ArrayDeque<>(calls);
    calls.clear();
    CompletableFuture<QuorumCall.Result> result =
        new QuorumCall(handoff, List.of(target.address()), request, deadline(), DONE::equals)
            .askAll(1);
    calls.remove().receiver().answered(answer);
    calls.addAll(earlier);
    return result.join();
  }

  private void miss(Member target, Request write) {
    send(target, write, BUSY);
  }

  /** Brings a member up, and returns all that it is sent, after which no hint may be left. */
  private List<StoredRow> deliverAll(Member target) {
    up.add(target.address());
    tick();
    List<StoredRow> rows = new ArrayList<>();
    for (Call call = calls.poll(); call != null; call = calls.poll()) {
      assertThat(call.node()).isEqualTo(target.address());
      rows.addAll(call.rows());
      call.receiver().answered(DONE);
      runDiskTasks();
    }
    assertEmpty();
    return rows;
  }

  private void assertEmpty() {
    assertThat(handoff.counts().pending()).isZero();
    assertThat(handoff.counts().bytes()).isZero();
    assertThat(files()).isEmpty();
  }

  private void tick() {
    handoff.tick();
    runDiskTasks();
  }

  private void runDiskTasks() {
    while (!diskTasks.isEmpty()) {
      diskTasks.remove().run();
    }
  }

  private List<Path> files() {
    return Stream.of(folder.toFile().list()).map(folder::resolve).toList();
  }

  private static Deadline deadline() {
    return Deadline.after(Duration.ofSeconds(1), () -> 0);
  }

  private static StoredRow row(long table, int number) {
    return StoredRow.tombstone(Keys.partition(table, PartitionKey.of(TABLE, List.of(number))), 7);
  }

  private static Request.ReplicaWrite write(long epoch, StoredRow row) {
    byte[] entries = new Update(List.of(row), List.of()).encode();
    return new Request.ReplicaWrite(epoch, List.of(Keys.tableId(row.key())), entries, false);
  }
}
