package io.ringsql.storage.node.consensus;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.protocol.MessageCodec;
import io.ringsql.storage.ring.protocol.Response;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Applies committed proposals and journal entries, on Ratis's one thread for that. It keeps nothing
 * on disk: a restart replays the log.
 */
final class Ledger extends BaseStateMachine {
  /** Far more proposals than can be committed while one is being retried. */
  private static final int REMEMBERED = 10_000;

  private final Consumer<Metadata> committed;
  private final Journal journal;
  private final Map<UUID, Response> outcomes = new LinkedHashMap<>();
  private @Nullable Metadata metadata;

  Ledger(Consumer<Metadata> committed, Journal journal) {
    this.journal = journal;
    this.committed = committed;
  }

  @Override
  public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
    LogEntryProto entry = transaction.getLogEntry();
    byte[] bytes = entry.getStateMachineLogEntry().getLogData().toByteArray();
    Response response =
        Journal.isEntry(bytes)
            ? journal.apply(bytes, entry.getTerm())
            : apply(Proposal.decode(bytes));
    updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
    // Only the leader has a caller to answer.
    return CompletableFuture.completedFuture(
        transaction.getClientRequest() == null
            ? Message.EMPTY
            : Message.valueOf(ByteString.copyFrom(MessageCodec.encode(response))));
  }

  /** Returns the metadata after a proposal, or why it was refused when it was first seen. */
  Response apply(Proposal proposal) {
    if (metadata == null && proposal.command() instanceof Command.Found found) {
      metadata = found.first();
    }
    Response outcome = outcomes.computeIfAbsent(proposal.id(), id -> run(proposal.command()));
    if (outcomes.size() > REMEMBERED) {
      outcomes.remove(outcomes.keySet().iterator().next());
    }
    return outcome instanceof Response.Failure ? outcome : new Response.Described(current());
  }

  private Response run(Command command) {
    try {
      metadata = command.applyTo(current());
    } catch (RingSqlException refused) {
      return Response.Failure.of(refused);
    }
    committed.accept(metadata);
    return new Response.Done();
  }

  private Metadata current() {
    return requireNonNull(metadata, "The log starts with the ring's founding");
  }
}
