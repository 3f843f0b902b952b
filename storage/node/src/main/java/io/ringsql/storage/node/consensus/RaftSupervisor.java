package io.ringsql.storage.node.consensus;

import static io.ringsql.storage.node.consensus.Voter.peer;
import static io.ringsql.storage.node.consensus.Voter.raftAddress;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.security.Protection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.logging.Level;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.util.ExitUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs Ratis for a voter: checks its files, starts it, and starts it again after a failed write.
 */
final class RaftSupervisor {
  private static final Logger LOG = LoggerFactory.getLogger(RaftSupervisor.class);
  private static final String WAY_OUT =
      "start it with --rebuild, or run ringsql salvage if its rows have no other replica";

  /** Ratis's gRPC logs past SLF4J. The logger is held here, or it would forget its level. */
  private static final java.util.logging.Logger GRPC_LOG =
      java.util.logging.Logger.getLogger("org.apache.ratis.thirdparty.io.grpc");

  private final Address self;
  private final Path folder;
  private final Protection protection;
  private final Supplier<Metadata> known;
  private final Consumer<Metadata> committed;
  private final Journal journal;
  private final RaftFolder files;
  private final RaftCheckpoint checkpoint;

  // Changed only under this.
  private @Nullable RaftServer server;
  private int snapshotEvery;
  private boolean closed;
  private volatile @Nullable RaftStateMachine stateMachine;
  private volatile @Nullable RingSqlException fault;
  private volatile RaftServer.@Nullable Division division;

  RaftSupervisor(
      Address self,
      Path folder,
      LocalData data,
      Protection protection,
      Supplier<Metadata> known,
      Consumer<Metadata> committed,
      Journal journal) {
    this.self = self;
    this.folder = folder;
    this.protection = protection;
    this.known = known;
    this.committed = committed;
    this.journal = journal;
    this.files = new RaftFolder(folder.resolve(known.get().cluster().toString()));
    this.checkpoint = new RaftCheckpoint(data, files);
  }

  /**
   * On a disk that takes no writes it only notes that, so that the node can serve reads meanwhile.
   */
  synchronized void start(int snapshotEvery) {
    this.snapshotEvery = snapshotEvery;
    if (takesWrites()) {
      startServer();
    } else {
      fault =
          SqlState.IO_ERROR.error(
              "Raft cannot write in %s. It starts once the disk has room and takes writes", folder);
      LOG.warn("{} cannot vote. {}", self, fault.getMessage());
    }
  }

  private void startServer() {
    Metadata metadata = known.get();
    // The founder starts as the only voter, and other nodes as none. Later, the log decides.
    List<RaftPeer> initial = metadata.epoch() == 1 ? List.of(peer(self)) : List.of();
    RaftGroup group = RaftGroup.valueOf(RaftGroupId.valueOf(metadata.cluster()), initial);
    // Otherwise Ratis ends the process when it cannot bind its port.
    ExitUtils.disableSystemExit();
    GRPC_LOG.setLevel(Level.SEVERE);
    boolean checked = checkFiles();
    RaftStateMachine fresh = new RaftStateMachine(this::publish, journal, checkpoint::applied);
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
      stateMachine = fresh;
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

  synchronized void maintain() {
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

  Optional<RingSqlException> fault() {
    return Optional.ofNullable(fault);
  }

  synchronized void close() {
    closed = true;
    stopServer();
    trySave();
  }

  /** Says whether the files could be compared with a checkpoint, and fails if they fall short. */
  private boolean checkFiles() {
    RaftCheckpoint.State saved = checkpoint.saved();
    if (saved == null) {
      return false;
    }
    long lastIndex;
    try {
      lastIndex = files.checkLog(saved);
    } catch (IOException | RuntimeException e) {
      throw SqlState.CORRUPT_DATA.error(
          e,
          "Raft's files in %s are damaged: %s. They are left as they are. To mend the node, %s",
          folder,
          e.getMessage(),
          WAY_OUT);
    }
    try {
      files.restoreMetadata(saved, lastIndex);
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot write Raft's files in %s: %s", folder, e);
    }
    return true;
  }

  /**
   * Saves the checkpoint before publishing. Otherwise the node could store metadata whose log entry
   * is later truncated as a torn end.
   */
  private void publish(Metadata metadata) {
    if (metadata.epoch() > known.get().epoch()) {
      trySave();
    }
    committed.accept(metadata);
  }

  private void trySave() {
    try {
      if (stateMachine != null) {
        checkpoint.save();
      }
    } catch (RingSqlException e) {
      LOG.debug("The store reports its own faults", e);
    }
  }

  /** Ratis also closes a voter that was removed from the group, which is no fault. */
  private @Nullable RingSqlException failure() {
    RaftServer.Division own = division;
    Throwable cause = stateMachine == null ? null : stateMachine.logFailure();
    if (cause != null) {
      return SqlState.IO_ERROR.error(
          cause,
          "Raft cannot write its log in %s: %s. It starts again once the disk takes writes",
          folder,
          cause);
    }
    return own != null
            && !own.getInfo().isAlive()
            && known.get().membership().targetVoters().contains(self)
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
      startServer();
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
  RaftServer.@Nullable Division running() {
    RaftStateMachine own = stateMachine;
    return own != null && own.logFailure() == null ? division : null;
  }
}
