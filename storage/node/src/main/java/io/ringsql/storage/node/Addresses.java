package io.ringsql.storage.node;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.node.consensus.Voter;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.security.Protection;
import io.ringsql.storage.security.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The addresses in a node's configuration, checked. */
record Addresses(Address listen, @Nullable Address seed) {
  static Addresses of(NodeConfig config) {
    Address listen = Address.parse(config.listen());
    InetAddress host = resolve(listen);
    if (host.isAnyLocalAddress()) {
      throw SqlState.INVALID_PROPERTY.error(
          "Cannot listen on %s: name the one address at which clients and nodes reach this node",
          listen);
    }
    config.protection().checkSufficesFor(host);
    if (listen.port() == 65_535) {
      throw SqlState.INVALID_PROPERTY.error(
          "Cannot listen on %s: Raft needs the next port, and there is none", listen);
    }
    // The loopback has several names, under which one node could be mistaken for two. Names that
    // end in .localhost are allowed, since they are made up to give each node its own.
    boolean alias = host.isLoopbackAddress() && !listen.host().endsWith(".localhost");
    Address name = alias ? new Address(host.getHostAddress(), listen.port()) : listen;
    checkCertificate(config.protection(), name);
    return new Addresses(name, config.join() == null ? null : Address.parse(config.join()));
  }

  /** Says whether the seed is this node itself. */
  boolean joinsItself() {
    return seed != null && seed.port() == listen.port() && resolve(seed).equals(resolve(listen));
  }

  /** Finds out now, since a node that has joined cannot change its address. */
  void checkRaftPortIsFree() {
    Address raft = Voter.raftAddress(listen);
    try (ServerSocket probe = new ServerSocket()) {
      probe.bind(new InetSocketAddress(raft.host(), raft.port()));
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(
          e, "Cannot listen on %s, the Raft port of %s: %s", raft, listen, e.getMessage());
    }
  }

  /** Refuses a ring whose members could not reach this node, or the other way round. */
  void checkReachableFrom(Address member) {
    if (resolve(listen).isLoopbackAddress() != resolve(member).isLoopbackAddress()) {
      throw SqlState.INVALID_PROPERTY.error(
          "%s cannot join the ring of %s: either all nodes listen on loopback, or none does",
          listen, member);
    }
  }

  /** A node that joined with the wrong certificate would be a member that nobody can call. */
  private static void checkCertificate(Protection protection, Address name) {
    SSLContext tls = protection.betweenNodes();
    if (tls == null) {
      return;
    }
    try {
      Tls.rehearse(tls, name.host(), name.port());
    } catch (SSLException e) {
      throw SqlState.INVALID_PROPERTY.error(
          e,
          "The certificate in --tls-keystore must name %s, suit a server and a client, and be"
              + " trusted by any --tls-truststore: %s",
          name.host(),
          e.getMessage());
    }
  }

  private static InetAddress resolve(Address address) {
    try {
      return InetAddress.getByName(address.host());
    } catch (UnknownHostException e) {
      throw SqlState.CANNOT_CONNECT.error(e, "Host '%s' is unknown", address.host());
    }
  }
}
