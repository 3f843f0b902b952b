package io.ringsql.storage.node.consensus;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.MessageCodec;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.security.Protection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.RoleInfoProto;
import org.apache.ratis.proto.RaftProtos.ServerRpcProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.ExitUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's part in the Raft group. Ratis runs on every node, and idles until it is seated. */
public final class Voter implements Consensus, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Voter.class);
  private static final Response NOT_LEADER = new Response.NotLeader();
  private static final String WAY_OUT =
      "start it with --rebuild, or run ringsql salvage if its rows have no other replica";

  /** The number of log entries after which a snapshot is taken. */
  private static final int SNAPSHOT_EVERY = 4096;

  /** A little longer than the time between heartbeats. */
  private static final long QUIET_MILLIS = 600;

  private static final long HAND_OVER_MILLIS = 3000;

  /** Ratis's gRPC logs past SLF4J. The logger is held here, or it would forget its level. */
  private static final java.util.logging.Logger GRPC_LOG =
      java.util.logging.Logger.getLogger("org.apache.ratis.thirdparty.io.grpc");

  private final Address self;
  private final Path folder;
  private final Protection protection;
  private final Supplier<Metadata> known;
  private final Consumer<Metadata> committed;
  private final Executor workers;
  private final Journal journal = new Journal();
  private final ClientId client = ClientId.randomId();
  private final AtomicLong calls = new AtomicLong();
  private final RaftFolder files;
  private final RaftCheckpoint checkpoint;

  // Changed only under this.
  private @Nullable RaftServer server;
  private int snapshotEvery = SNAPSHOT_EVERY;
  private boolean closed;
  private volatile @Nullable Ledger ledger;
  private volatile @Nullable RingSqlException fault;
  private volatile RaftServer.@Nullable Division division;

  private interface Submission {
    CompletableFuture<RaftClientReply> submit(RaftServer server) throws IOException;
  }

  /**
   * Prepares a voter.
   *
   * @param known gives the newest metadata that the node has
   * @param committed hears of each value that the log yields, old ones again after a restart
   */
  public Voter(
      Address self,
      Path folder,
      LocalData data,
      Protection protection,
      Supplier<Metadata> known,
      Consumer<Metadata> committed,
      Executor workers) {
    this.self = self;
    this.folder = folder;
    this.protection = protection;
    this.known = known;
    this.committed = committed;
    this.workers = workers;
    this.files = new RaftFolder(folder.resolve(known.get().cluster().toString()));
    this.checkpoint = new RaftCheckpoint(data, files);
  }

  public static Address raftAddress(Address node) {
    return new Address(node.host(), node.port() + 1);
  }

  /** Starts Raft. It does not wait for a leader. */
  public void start() {
    start(SNAPSHOT_EVERY);
  }

  synchronized void start(int snapshotEvery) {
    this.snapshotEvery = snapshotEvery;
    Metadata metadata = known.get();
    // The founder starts as the whole group and the rest outside it. The log has the say after.
    List<RaftPeer> initial = metadata.epoch() == 1 ? List.of(peer(self)) : List.of();
    RaftGroup group = RaftGroup.valueOf(RaftGroupId.valueOf(metadata.cluster()), initial);
    // Otherwise Ratis ends the process when it cannot bind its port.
    ExitUtils.disableSystemExit();
    GRPC_LOG.setLevel(Level.SEVERE);
    boolean checked = checkFiles();
    Ledger fresh = new Ledger(this::publish, journal, checkpoint::applied);
    try {
      server =
          RaftServer.newBuilder()
              .setServerId(peer(self).getId())
              .setGroup(group)
              .setOption(RaftStorage.StartupOption.RECOVER)
              .setProperties(RaftSettings.of(raftAddress(self), folder, snapshotEvery, checked))
              .setParameters(RaftTls.parameters(protection))
              .setStateMachine(fresh)
              .build();
      server.start();
      ledger = fresh;
      division = server.getDivision(group.getGroupId());
    } catch (IOException | RuntimeException e) {
      throw SqlState.IO_ERROR.error(
          e,
          "Cannot start Raft on %s: %s. If its files are damaged, %s",
          raftAddress(self),
          e,
          WAY_OUT);
    }
  }

  /**
   * Stores how far Raft has got, and starts it again if it has failed. It may block. Call it every
   * second or so, once Raft has been started.
   */
  public synchronized void maintain() {
    if (closed) {
      return;
    }
    RingSqlException before = fault;
    RingSqlException found = before == null ? failure() : before;
    if (found == null) {
      checkpoint.save();
      return;
    }
    fault = found;
    if (before == null) {
      LOG.warn("{} has stopped voting. {}", self, found.getMessage());
      stopServer();
    } else if (found.state() != SqlState.CORRUPT_DATA && takesWrites()) {
      restart();
    }
  }

  @Override
  public Optional<RingSqlException> fault() {
    return Optional.ofNullable(fault);
  }

  @Override
  public CompletableFuture<Response> commit(byte[] proposal) {
    RaftServer.Division leader = running();
    if (leader == null || !leader.getInfo().isLeaderReady()) {
      return completedFuture(NOT_LEADER);
    }
    // What cannot be decoded must not reach the log, where it would stop every voter.
    Proposal checked = Proposal.decode(proposal);
    Metadata metadata = known.get();
    if (metadata.epoch() > 1) {
      return append(leader, checked.encode());
    }
    return append(leader, Proposal.of(new Command.Found(metadata)).encode())
        .thenCompose(
            founded ->
                founded instanceof Response.Described
                    ? append(leader, checked.encode())
                    : completedFuture(NOT_LEADER));
  }

  @Override
  public Journal journal() {
    return journal;
  }

  @Override
  public OptionalLong leadingTerm() {
    RaftServer.Division own = running();
    return own != null && own.getInfo().isLeaderReady()
        ? OptionalLong.of(own.getInfo().getCurrentTerm())
        : OptionalLong.empty();
  }

  @Override
  public boolean hearsFromMost() {
    RaftServer.Division own = division;
    if (own == null) {
      return false;
    }
    RoleInfoProto role = own.getInfo().getRoleInfoProto();
    List<ServerRpcProto> followers = role.getLeaderInfo().getFollowerInfoList();
    long heard =
        followers.stream().filter(peer -> peer.getLastRpcElapsedTimeMs() < QUIET_MILLIS).count();
    return role.hasLeaderInfo() && 2 * (heard + 1) > followers.size() + 1;
  }

  @Override
  public CompletableFuture<Response> log(long term, List<LoggedWrite> writes) {
    RaftServer.Division leader = running();
    if (leader == null || !leadingTerm().equals(OptionalLong.of(term))) {
      return completedFuture(NOT_LEADER);
    }
    return append(leader, journal.entry(term, writes));
  }

  @Override
  public Set<Address> seated() {
    RaftServer.Division own = division;
    if (own == null) {
      return Set.of();
    }
    // While a change is being agreed, the voters from before it still count.
    RaftConfiguration group = own.getRaftConf();
    return Stream.concat(group.getCurrentPeers().stream(), group.getPreviousPeers().stream())
        .map(peer -> Address.parse(peer.getAddress()))
        .map(raft -> new Address(raft.host(), raft.port() - 1))
        .collect(Collectors.toSet());
  }

  @Override
  public CompletableFuture<?> reseat(Collection<Address> voters) {
    RaftServer.Division leader = running();
    if (leader == null) {
      return completedFuture(NOT_LEADER);
    }
    SetConfigurationRequest request =
        new SetConfigurationRequest(
            client,
            leader.getId(),
            leader.getMemberId().getGroupId(),
            calls.incrementAndGet(),
            voters.stream().map(Voter::peer).toList());
    return submit(leader, raft -> raft.setConfigurationAsync(request));
  }

  @Override
  public CompletableFuture<?> handOver(Address successor) {
    RaftServer.Division leader = running();
    if (leader == null) {
      return completedFuture(NOT_LEADER);
    }
    TransferLeadershipRequest request =
        new TransferLeadershipRequest(
            client,
            leader.getId(),
            leader.getMemberId().getGroupId(),
            calls.incrementAndGet(),
            peer(successor).getId(),
            HAND_OVER_MILLIS);
    return submit(leader, raft -> raft.transferLeadershipAsync(request));
  }

  @Override
  public synchronized void close() {
    closed = true;
    stopServer();
    trySave();
  }

  /** Says whether the files could be compared with a checkpoint, and fails if they fall short. */
  private boolean checkFiles() {
    RaftCheckpoint.State saved = checkpoint.saved();
    try {
      if (saved != null) {
        files.check(saved);
      }
      return saved != null;
    } catch (IOException | RuntimeException e) {
      throw SqlState.CORRUPT_DATA.error(
          e,
          "Raft's files in %s are damaged: %s. They are left as they are. To mend the node, %s",
          folder,
          e.getMessage(),
          WAY_OUT);
    }
  }

  /** The node must not store metadata whose entry could yet be cut off as a torn end. */
  private void publish(Metadata metadata) {
    if (metadata.epoch() > known.get().epoch()) {
      trySave();
    }
    committed.accept(metadata);
  }

  private void trySave() {
    try {
      if (ledger != null) {
        checkpoint.save();
      }
    } catch (RingSqlException e) {
      LOG.debug("The store reports its own faults", e);
    }
  }

  /** Ratis also closes a voter that has lost its seat, which is no fault. */
  private @Nullable RingSqlException failure() {
    RaftServer.Division own = division;
    Throwable cause = ledger == null ? null : ledger.logFailure();
    if (cause != null) {
      return SqlState.IO_ERROR.error(
          cause,
          "Raft cannot write its log in %s: %s. It starts again once the disk takes writes",
          folder,
          cause);
    }
    return own != null
            && !own.getInfo().isAlive()
            && known.get().membership().seats().contains(self)
        ? SqlState.IO_ERROR.error("Raft has stopped on an error, and is being started again")
        : null;
  }

  private boolean takesWrites() {
    Path probe = folder.resolveSibling("raft.probe");
    try {
      Files.write(
          probe,
          new byte[RaftSettings.PREALLOCATED.getSizeInt()],
          CREATE,
          WRITE,
          SYNC,
          DELETE_ON_CLOSE);
      return true;
    } catch (IOException stillFailing) {
      return false;
    }
  }

  private void restart() {
    try {
      start(snapshotEvery);
      fault = null;
      LOG.warn("{} votes again", self);
    } catch (RingSqlException e) {
      stopServer();
      if (!e.getMessage().equals(requireNonNull(fault).getMessage())) {
        LOG.warn("{} cannot vote. {}", self, e.getMessage());
      }
      fault = e;
    }
  }

  private void stopServer() {
    division = null;
    try {
      if (server != null) {
        server.close();
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn("Raft did not stop cleanly", e);
    }
    server = null;
  }

  /** Returns Raft, unless it is stopped or its log has failed. */
  private RaftServer.@Nullable Division running() {
    Ledger own = ledger;
    return own != null && own.logFailure() == null ? division : null;
  }

  private CompletableFuture<Response> append(RaftServer.Division leader, byte[] entry) {
    RaftClientRequest request =
        RaftClientRequest.newBuilder()
            .setClientId(client)
            .setServerId(leader.getId())
            .setGroupId(leader.getMemberId().getGroupId())
            .setCallId(calls.incrementAndGet())
            .setType(RaftClientRequest.writeRequestType())
            .setMessage(Message.valueOf(ByteString.copyFrom(entry)))
            .build();
    return submit(leader, raft -> raft.submitClientRequestAsync(request))
        .handle(
            (reply, fault) -> {
              if (fault == null && reply.isSuccess()) {
                return MessageCodec.decodeResponse(reply.getMessage().getContent().toByteArray());
              }
              // A leader that is handing over turns requests away before it logs them.
              return fault == null && reply.getLeaderSteppingDownException() != null
                  ? NOT_LEADER
                  : new Response.Failure(
                      SqlState.OUTCOME_UNKNOWN, "it lost the lead while committing");
            });
  }

  /** Ratis takes locks as it accepts a request, so that is not done on an event loop. */
  private CompletableFuture<RaftClientReply> submit(
      RaftServer.Division leader, Submission submission) {
    return completedFuture(leader.getRaftServer())
        .thenComposeAsync(
            raft -> {
              try {
                return submission.submit(raft);
              } catch (IOException e) {
                return CompletableFuture.failedFuture(e);
              }
            },
            workers);
  }

  private static RaftPeer peer(Address node) {
    return RaftPeer.newBuilder()
        .setId(node.toString().replaceAll("\\W", "_"))
        .setAddress(raftAddress(node).toString())
        .build();
  }
}
