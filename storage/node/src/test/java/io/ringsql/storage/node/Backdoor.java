package io.ringsql.storage.node;

import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.local.format.Deletions;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.node.consensus.MetadataCommand;
import io.ringsql.storage.node.consensus.Proposal;
import io.ringsql.storage.node.consensus.Proposer;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.PageCodec;
import io.ringsql.storage.ring.protocol.ReadCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.socket.Credentials;
import io.ringsql.storage.ring.socket.EventLoops;
import io.ringsql.storage.ring.socket.SocketTransport;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.security.Protection;
import io.ringsql.storage.write.Mutation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Speaks to one node at a time, as only other nodes do, to set up and inspect what each holds. */
final class Backdoor implements AutoCloseable {
  private final TestRing ring;
  private final EventLoops loops = new EventLoops("backdoor", 1);
  private final SocketTransport transport;

  Backdoor(TestRing ring) {
    this.ring = ring;
    List<Address> first = List.of(Address.parse(ring.address(0)));
    Response answer =
        SocketTransport.discover(loops, Credentials.ofNode(Protection.NONE), first, deadline())
            .answer();
    transport =
        new SocketTransport(
            loops,
            Credentials.ofNode(Protection.NONE),
            answer.as(Response.Described.class).metadata().cluster());
  }

  Response ask(int node, Request request) {
    return ask(Address.parse(ring.address(node)), request);
  }

  private Response ask(Address node, Request request) {
    List<Address> one = List.of(node);
    return new QuorumCall(transport, one, request, deadline(), answer -> true)
        .askAll(1)
        .join()
        .answer();
  }

  Metadata metadata(int node) {
    return metadata(Address.parse(ring.address(node)));
  }

  private Metadata metadata(Address node) {
    return ask(node, new Request.Describe(0)).as(Response.Described.class).metadata();
  }

  /** Commits a command. The leader knows of it by then. */
  Metadata commit(MetadataCommand command) {
    Proposer proposer =
        new Proposer(transport, CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS));
    return proposer.propose(Proposal.of(command), metadata(0)::membership, deadline()).join();
  }

  /** Writes to one replica, and not to the others. */
  void writeTo(int node, List<Mutation> mutations) {
    ask(node, replicaWrite(metadata(node).epoch(), mutations)).as(Response.Done.class);
  }

  static Request replicaWrite(long epoch, List<Mutation> mutations) {
    List<Long> table = List.of(mutations.get(0).table().id());
    return new Request.ReplicaWrite(
        epoch, table, Update.of(mutations, Instant.now()).encode(), false);
  }

  /** Returns the rows and range tombstones that one node has on disk, live or not. */
  Update stored(int node, Table table) {
    return stored(Address.parse(ring.address(node)), table);
  }

  Update stored(Address node, Table table) {
    byte[] query = ReadCodec.encode(ReadRequest.of(table, Source.everything()));
    Update all = new Update(new ArrayList<>(), new ArrayList<>());
    for (byte[] position = {}; position != null; ) {
      Response answer =
          ask(node, new Request.ReplicaRead(metadata(node).epoch(), query, position, 5000, false));
      if (!(answer instanceof Response.Stale)) {
        ReplicaBatch batch = ReplicaBatch.decode(answer.as(Response.Entries.class).bytes());
        Update part = batch.missingFrom(new ReplicaBatch(List.of(), new Deletions(), null));
        all.rows().addAll(part.rows());
        all.deletions().addAll(part.deletions());
        position = batch.end() == null ? null : batch.end().toArray();
      }
    }
    return all;
  }

  /** Has one node coordinate a read of rows that it holds. */
  List<List<Object>> readAt(int node, StoreConsistency consistency, ReadRequest request) {
    List<List<Object>> all = new ArrayList<>();
    long epoch = metadata(node).epoch();
    byte[] position = {};
    do {
      Response.Rows rows =
          ask(
                  node,
                  new Request.Read(epoch, consistency, ReadCodec.encode(request), position, false))
              .as(Response.Rows.class);
      PageCodec.decode(rows.fields(), rows.count(), request.selectors(), false)
          .rows()
          .forEach(row -> all.add(Arrays.asList(row)));
      position = rows.next();
    } while (position.length > 0);
    return all;
  }

  private static Deadline deadline() {
    return Deadline.after(Sandbox.TIMEOUT, System::nanoTime);
  }

  @Override
  public void close() {
    transport.close();
    loops.close();
  }
}
