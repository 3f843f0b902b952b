package io.ringsql.storage.ring.protocol;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.between;
import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.contract.Sandbox.key;
import static io.ringsql.storage.contract.Sandbox.put;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.Admin;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.KeyFilter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.metadata.Move;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.ValueFilter;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Commit;
import io.ringsql.storage.write.ElementEdit;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.RowId;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ProtocolTest {
  private static final Address NODE = new Address("node", 7420);
  private static final UUID ID = new UUID(-1, 2);
  private static final byte[] BYTES = {1, 2, -3};
  private static final SchemaChange CREATE =
      new SchemaChange.CreateTable(
          Table.builder("public", "events")
              .column("k", ScalarType.TEXT)
              .column("c", ScalarType.INT)
              .column("a", ScalarType.TEXT)
              .column("b", ScalarType.BIGINT)
              .column("m", new MapType(ScalarType.TEXT, ScalarType.INT, false))
              .column("l", new SequenceType.ListOf(ScalarType.INT, false))
              .partitionKey("k")
              .clustering("c")
              .build(),
          false);
  private static final List<Member> MEMBERS = List.of(new Member(ID, NODE, List.of(-5L, 9L)));
  static final Metadata METADATA =
      Metadata.founding(ID, MEMBERS.get(0))
          .withSchema(
              new SchemaChange.CreateIndex("public", "by_a", "events", "a", false)
                  .applyTo(CREATE.applyTo(Schema.initial())))
          .withFence()
          .withMove(new Move(MEMBERS, List.of(NODE), Map.of("public", 1), List.of(NODE)));
  private static final Table TABLE = METADATA.schema().table("public", "events");
  private static final TableColumn A = TABLE.column("a");

  static final List<Request> REQUESTS =
      List.of(
          Request.PING,
          new Request.ChangeSchema(ID, CREATE),
          new Request.Read(3, StoreConsistency.ALL, BYTES, new byte[0], true),
          new Request.Write(3, StoreConsistency.LOCAL_QUORUM, BYTES),
          new Request.ReplicaRead(3, BYTES, new byte[] {7}, 500, true),
          new Request.ReplicaWrite(3, List.of(2L, 300L), BYTES, true),
          new Request.FindLeader(),
          new Request.Decide(3, StoreConsistency.ALL, BYTES, 0),
          new Request.Hint(3, List.of(2L), BYTES),
          new Request.PrepareMove(3),
          new Request.Fence(),
          new Request.Purge(4, 3, Instant.ofEpochMilli(5), BYTES),
          new Request.Status(),
          new Request.Repair(ID, List.of(NODE)),
          new Request.Heartbeat(3),
          new Request.AskTime(),
          new Request.EstimateSize(1, 2, List.of(TokenRange.ALL)),
          new Request.HashSpans(1, 2, TokenRange.ALL.split(2)),
          new Request.HashDeadRows(
              1, new byte[] {2}, new byte[] {3}, new byte[] {4}, Instant.ofEpochMilli(5)),
          new Request.Announce(METADATA),
          new Request.Propose(BYTES),
          new Request.RemoveMember(ID, new UUID(3, 4), Request.RemoveMember.Mode.REMOVE));

  static final List<Response> RESPONSES =
      List.of(
          new Response.Done(),
          new Response.Described(METADATA),
          new Response.Stale(METADATA, true),
          new Response.Rows(2, BYTES, 9, new byte[] {7}, List.of(NODE)),
          new Response.Entries(BYTES),
          new Response.Hashes(List.of(Bytes.copyOf(new byte[0]), Bytes.copyOf(BYTES))),
          new Response.Decided(OptionalLong.of(-7)),
          new Response.NotLeader(),
          new Response.Status(
              new Admin.Health(
                  1,
                  2,
                  Instant.ofEpochMilli(3),
                  4,
                  Duration.ofMillis(-5),
                  new Admin.Fault(SqlState.DISK_FULL, "full"))),
          new Response.Alive(
              METADATA,
              true,
              new ClockReading(1, 2, 3, true),
              List.of(new Watermark(ID, -4, 5)),
              6),
          new Response.Time(Instant.ofEpochSecond(6, 7000), true),
          new Response.Size(new TableSize(5L, 2L, null, 300L, 4)),
          new Response.Repairing(true, 5, 6),
          new Response.Failure(SqlState.UNAVAILABLE, "100% çöktü"));

  static final List<ReadRequest> READS =
      List.of(
          ReadRequest.of(TABLE, Source.everything()),
          ReadRequest.of(
                  TABLE,
                  Source.Indexed.between(
                      METADATA.schema().keyspace("public").indexesOf("events").get(0),
                      List.of(new Filter.Comparison(A, Filter.Relation.LESS, "x"))))
              .withFilter(
                  new Filter.Contains(
                      TABLE.column("m"),
                      Index.Target.ENTRIES,
                      List.of(Index.Target.entry("x", 1)))),
          ReadRequest.of(TABLE, Source.partition(key(TABLE, "k"), between(1, 2), between(5, 7)))
              .withReversed(true)
              .withSelectors(List.of(new Selector(A, Selector.Aspect.TTL)))
              .withLimits(2, 3)
              .withPageRows(4)
              .withFilter(
                  new Filter.Or(
                      List.of(
                          new Filter.IsNull(A, true),
                          new Filter.And(
                              List.of(
                                  new Filter.In(A, List.of("", "x"), true),
                                  new Filter.Comparison(A, Filter.Relation.GREATER, "y")))))));

  static final List<Mutation> MUTATIONS =
      List.of(
          put(TABLE, false, -7, 60, "k", 1, null, 5L),
          delete(TABLE, 8, "j", between(1, 2)),
          new Mutation(
              TABLE,
              key(TABLE, "e"),
              List.of(
                  new Change.Elements(
                      List.of(1), TABLE.column("m"), ElementEdit.remove(List.of("x")), 9, 60, 0),
                  new Change.Elements(
                      List.of(1), TABLE.column("l"), ElementEdit.append(List.of(4), 9), 9, 0, 70),
                  new Change.Elements(
                      List.of(1), TABLE.column("l"), ElementEdit.set(2, null), 9, 0, 0))));

  static final Commit COMMIT =
      new Commit(
          MUTATIONS,
          List.of(
              new Commit.Expectation(new RowId(TABLE, key(TABLE, "k"), List.of(1)), Map.of(A, "x")),
              new Commit.Expectation(new RowId(TABLE, key(TABLE, "j"), List.of(2)), null)),
          5);

  @Test
  void everyMessageReadsBack() {
    assertThat(REQUESTS)
        .hasSize(
            Request.class.getPermittedSubclasses().length
                - 1
                + Request.BetweenNodes.class.getPermittedSubclasses().length);
    assertThat(RESPONSES).hasSize(Response.class.getPermittedSubclasses().length);
    assertThat(
            REQUESTS.stream().map(MessageCodec::encode).map(MessageCodec::decodeRequest).toList())
        .usingRecursiveComparison()
        .isEqualTo(REQUESTS);
    assertThat(
            RESPONSES.stream().map(MessageCodec::encode).map(MessageCodec::decodeResponse).toList())
        .usingRecursiveComparison()
        .isEqualTo(RESPONSES);
  }

  @Test
  void readsAndMutationsReadBack() {
    assertThat(
            READS.stream().map(ReadCodec::encode).map(bytes -> ReadCodec.decode(bytes, METADATA)))
        .containsExactlyElementsOf(READS);
    assertThat(MutationCodec.decode(mutationBytes(), METADATA)).isEqualTo(MUTATIONS);
    assertThat(CommitCodec.decode(CommitCodec.encode(COMMIT), METADATA)).isEqualTo(COMMIT);
    Request decide = new Request.Decide(3, StoreConsistency.ALL, BYTES, 200);
    assertThat(MessageCodec.decodeRequest(MessageCodec.encode(decide)))
        .usingRecursiveComparison()
        .isEqualTo(decide);
    Commit held = new Commit(COMMIT.mutations(), COMMIT.expectations(), COMMIT.after(), true);
    assertThat(CommitCodec.decode(CommitCodec.encode(held), METADATA)).isEqualTo(held);
  }

  @Test
  void onlyAColumnarReadNeedsVersion5() {
    for (boolean columnar : List.of(false, true)) {
      Request read = new Request.Read(3, StoreConsistency.ONE, BYTES, BYTES, columnar);
      byte[] bytes = MessageCodec.encode(read);
      assertThat(MessageCodec.versionOf(bytes)).isEqualTo(columnar ? 5 : 3);
      assertThat(MessageCodec.decodeRequest(bytes)).usingRecursiveComparison().isEqualTo(read);
    }
  }

  @Test
  void theSmallestKeyFiltersAreSentUpToABound() {
    KeyFilter few = keyFilter(10);
    KeyFilter many = keyFilter(60_000);
    ReadRequest scan = READS.get(0).withKeyFilters(List.of(keyFilter(500_000), many, many, few));
    List<KeyFilter> sent = ReadCodec.keyFiltersToSend(scan);
    assertThat(sent).containsExactly(few, many);
    assertThat(ReadCodec.keyFiltersToSend(scan.withSource(READS.get(2).source())))
        .containsExactly(few);

    assertThat(ReadCodec.decode(ReadCodec.encode(scan.withKeyFilters(sent)), METADATA).keyFilters())
        .usingRecursiveComparison()
        .isEqualTo(sent);
    assertFails(SqlState.CORRUPT_DATA, () -> ReadCodec.decode(ReadCodec.encode(scan), METADATA));
  }

  static KeyFilter keyFilter(int keys) {
    long[] values = new Random(keys).longs(keys).toArray();
    return new KeyFilter(
        TABLE.column("b"), ValueFilter.of(new LongVector(LongForm.BIGINT, values, null)));
  }

  @Test
  void damagedBytesDecodeOrFailWithASqlState() {
    Random random = new Random(1);
    REQUESTS.forEach(
        each -> damage(MessageCodec.encode(each), MessageCodec::decodeRequest, random));
    RESPONSES.forEach(
        each -> damage(MessageCodec.encode(each), MessageCodec::decodeResponse, random));
    READS.forEach(
        each -> damage(ReadCodec.encode(each), bytes -> ReadCodec.decode(bytes, METADATA), random));
    damage(mutationBytes(), bytes -> MutationCodec.decode(bytes, METADATA), random);
  }

  @Test
  void messageOverTheLimitIsRefused() {
    Request huge = new Request.Propose(new byte[Limit.RING_MESSAGE_BYTES.maximum()]);

    assertFails(SqlState.LIMIT_EXCEEDED, () -> MessageCodec.encode(huge));
  }

  private static void damage(byte[] sound, Consumer<byte[]> decoder, Random random) {
    assertFails(
        SqlState.CORRUPT_DATA, () -> decoder.accept(Arrays.copyOf(sound, sound.length - 1)));
    for (int i = 0; i < 300; i++) {
      byte[] damaged = sound.clone();
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      try {
        decoder.accept(damaged);
      } catch (RingSqlException e) {
        assertThat(e.state()).isNotEqualTo(SqlState.INTERNAL);
      }
    }
  }

  static byte[] mutationBytes() {
    Encoder out = new Encoder();
    MUTATIONS.forEach(mutation -> MutationCodec.write(out, mutation));
    return out.toArray();
  }
}
