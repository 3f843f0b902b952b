package io.ringsql.storage.cassandra.session;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.NodeState;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import com.datastax.oss.driver.api.core.metadata.token.Token;
import io.ringsql.storage.Admin;
import io.ringsql.storage.Admin.NodeStatus;
import io.ringsql.storage.Admin.State;
import io.ringsql.storage.error.SqlState;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/** The cluster's nodes and their tokens, as the Java driver knows them. */
public final class Topology implements Admin {
  private static final double ALL_TOKENS = 0x1p64;

  private final CqlSession session;

  public Topology(CqlSession session) {
    this.session = session;
  }

  public static String address(Node node) {
    if (node.getEndPoint().resolve() instanceof InetSocketAddress socket) {
      String host = socket.getHostString();
      return (host.contains(":") ? "[" + host + "]" : host) + ":" + socket.getPort();
    }
    return node.getEndPoint().toString();
  }

  @Override
  public List<NodeStatus> nodes(Duration timeout) {
    TokenMap ring = ring();
    List<CompletableFuture<NodeStatus>> asked =
        session.getMetadata().getNodes().values().stream()
            .sorted(Comparator.comparing(Topology::address))
            .map(node -> isUp(node, timeout).thenApply(up -> status(ring, node, up)))
            .toList();
    return asked.stream().map(CompletableFuture::join).toList();
  }

  @Override
  public List<String> replicas(String keyspace, long token) {
    return ring().getReplicas(CqlIdentifier.fromInternal(keyspace), token(token)).stream()
        .map(Topology::address)
        .toList();
  }

  /** Returns how many nodes that hold rows each data centre has. */
  public Map<String, Integer> datacenters() {
    TokenMap ring = ring();
    Map<String, Integer> sizes = new HashMap<>();
    for (Node node : session.getMetadata().getNodes().values()) {
      if (node.getDatacenter() != null && !ring.getTokenRanges(node).isEmpty()) {
        sizes.merge(node.getDatacenter(), 1, Integer::sum);
      }
    }
    return sizes;
  }

  /** Returns a token for each node that holds rows of a keyspace, of which it is a replica. */
  public LongStream tokenOfEachReplica(String keyspace) {
    TokenMap ring = ring();
    return session.getMetadata().getNodes().values().stream()
        .flatMap(
            node ->
                ring.getTokenRanges(CqlIdentifier.fromInternal(keyspace), node).stream().limit(1))
        .mapToLong(range -> number(ring, range.getEnd()))
        .distinct();
  }

  public Token token(long token) {
    return ring().parse(Long.toString(token));
  }

  /** Returns the tokens at which one virtual node's range ends and the next one's starts. */
  public LongStream boundaries() {
    TokenMap ring = ring();
    return ring.getTokenRanges().stream().mapToLong(range -> number(ring, range.getEnd()));
  }

  private TokenMap ring() {
    return session
        .getMetadata()
        .getTokenMap()
        .orElseThrow(() -> SqlState.WRONG_STATE.error("Cassandra has not told of its tokens"));
  }

  /** A node in another data centre has no connection, so the cluster's word is taken for it. */
  private CompletableFuture<Boolean> isUp(Node node, Duration timeout) {
    if (node.getDistance() == NodeDistance.IGNORED) {
      return CompletableFuture.completedFuture(
          node.getState() == NodeState.UP || node.getState() == NodeState.UNKNOWN);
    }
    SimpleStatement ping =
        SimpleStatement.newInstance("SELECT key FROM system.local WHERE key = 'local'");
    return session
        .executeAsync(ping.setNode(node).setTimeout(timeout))
        .handle((answer, failure) -> failure == null)
        .toCompletableFuture();
  }

  private static NodeStatus status(TokenMap ring, Node node, boolean up) {
    double share =
        ring.getTokenRanges(node).stream()
            .mapToLong(range -> number(ring, range.getEnd()) - number(ring, range.getStart()))
            // A width is unsigned, and a range that ends where it starts is the whole ring.
            .mapToDouble(width -> width / ALL_TOKENS + (width > 0 ? 0 : 1))
            .sum();
    return new NodeStatus(
        address(node), up, State.NORMAL, ring.getTokenRanges(node).size(), share, null);
  }

  private static long number(TokenMap ring, Token token) {
    return Long.parseLong(ring.format(token));
  }
}
