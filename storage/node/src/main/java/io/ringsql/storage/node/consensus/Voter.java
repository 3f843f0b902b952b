package io.ringsql.storage.node.consensus;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.MessageCodec;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.security.Protection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.grpc.GrpcConfigKeys;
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
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.ExitUtils;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;
import org.jspecify.annotations.Nullable;

/** This node's part in the Raft group. Ratis runs on every node, and idles until it is seated. */
public final class Voter implements Consensus, AutoCloseable {
  private static final Response NOT_LEADER = new Response.NotLeader();

  /** The number of log entries after which a snapshot is taken. */
  private static final int SNAPSHOT_EVERY = 4096;

  /** A little longer than the time between heartbeats. */
  private static final long QUIET_MILLIS = 600;

  private static final long HAND_OVER_MILLIS = 3000;

  /** Ratis's gRPC logs past SLF4J. The logger is held here, or it would forget its level. */
  private static final Logger GRPC_LOG = Logger.getLogger("org.apache.ratis.thirdparty.io.grpc");

  private final Address self;
  private final Path folder;
  private final Protection protection;
  private final Supplier<Metadata> known;
  private final Consumer<Metadata> committed;
  private final Executor workers;
  private final Journal journal = new Journal();
  private final ClientId client = ClientId.randomId();
  private final AtomicLong calls = new AtomicLong();
  private @Nullable RaftServer server;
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
  }

  public static Address raftAddress(Address node) {
    return new Address(node.host(), node.port() + 1);
  }

  /** Starts Raft. It does not wait for a leader. */
  public void start() {
    start(SNAPSHOT_EVERY);
  }

  synchronized void start(int snapshotEvery) {
    Metadata metadata = known.get();

    // The founder starts as the whole group and the rest outside it. The log has the say after.
    List<RaftPeer> initial = metadata.epoch() == 1 ? List.of(peer(self)) : List.of();
    RaftGroup group = RaftGroup.valueOf(RaftGroupId.valueOf(metadata.cluster()), initial);
    // Otherwise Ratis ends the process when it cannot bind its port.
    ExitUtils.disableSystemExit();
    GRPC_LOG.setLevel(Level.SEVERE);
    try {
      server =
          RaftServer.newBuilder()
              .setServerId(peer(self).getId())
              .setGroup(group)
              .setOption(RaftStorage.StartupOption.RECOVER)
              .setProperties(properties(snapshotEvery))
              .setParameters(RaftTls.parameters(protection))
              .setStateMachine(new Ledger(committed, journal))
              .build();
      server.start();
      division = server.getDivision(group.getGroupId());
    } catch (IOException | RuntimeException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot start Raft on %s: %s", raftAddress(self), e);
    }
  }

  @Override
  public CompletableFuture<Response> commit(byte[] proposal) {
    RaftServer.Division leader = division;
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
    RaftServer.Division own = division;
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
    RaftServer.Division leader = division;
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
    RaftServer.Division leader = division;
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
    RaftServer.Division leader = division;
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
  public synchronized void close() throws IOException {
    division = null;
    if (server != null) {
      server.close();
    }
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

  private RaftProperties properties(int snapshotEvery) {
    RaftProperties properties = new RaftProperties();
    // Under a relative path, Ratis would tell a follower to put a snapshot in the wrong place.
    RaftServerConfigKeys.setStorageDir(properties, List.of(folder.toAbsolutePath().toFile()));
    GrpcConfigKeys.Server.setHost(properties, self.host());
    GrpcConfigKeys.Server.setPort(properties, raftAddress(self).port());
    GrpcConfigKeys.Server.setHeartbeatChannel(properties, false);
    // A busy node is not deposed for a short pause, but a starting ring elects at once.
    RaftServerConfigKeys.Rpc.setTimeoutMin(properties, millis(1000));
    RaftServerConfigKeys.Rpc.setTimeoutMax(properties, millis(2000));
    RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMin(properties, millis(20));
    RaftServerConfigKeys.Rpc.setFirstElectionTimeoutMax(properties, millis(200));
    RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(properties, millis(1000));
    // A voter that returns is found within half a second, and so before it calls an election.
    RaftServerConfigKeys.Log.Appender.setRetryPolicy(
        properties, "10ms,5, 500ms," + Integer.MAX_VALUE / 2);
    // By default Ratis shuts down for good after the process was paused for a minute.
    RaftServerConfigKeys.setCloseThreshold(properties, TimeDuration.valueOf(10_000, TimeUnit.DAYS));
    RaftServerConfigKeys.Log.setPreallocatedSize(properties, SizeInBytes.valueOf("64KB"));
    // An entry must have room for the largest mutation, and the write buffer for an entry.
    RaftServerConfigKeys.Log.Appender.setBufferByteLimit(properties, SizeInBytes.valueOf("9MB"));
    RaftServerConfigKeys.Log.setWriteBufferSize(properties, SizeInBytes.valueOf("10MB"));
    // Of the entries that were applied, only the latest segments stay in memory.
    RaftServerConfigKeys.Log.setSegmentSizeMax(properties, SizeInBytes.valueOf("10MB"));
    RaftServerConfigKeys.Log.setSegmentCacheNumMax(properties, 2);
    RaftServerConfigKeys.Snapshot.setAutoTriggerEnabled(properties, true);
    RaftServerConfigKeys.Snapshot.setAutoTriggerThreshold(properties, snapshotEvery);
    // The one before the latest may still be on its way to a follower.
    RaftServerConfigKeys.Snapshot.setRetentionFileNum(properties, 2);
    // A voter that is down does not hold the log back, and one just behind needs no snapshot.
    RaftServerConfigKeys.Log.setPurgeUptoSnapshotIndex(properties, true);
    RaftServerConfigKeys.Log.setPurgePreservationLogNum(properties, snapshotEvery / 4);
    RaftServerConfigKeys.Log.setPurgeGap(properties, 1);
    return properties;
  }

  private static TimeDuration millis(long count) {
    return TimeDuration.valueOf(count, TimeUnit.MILLISECONDS);
  }
}
