package io.ringsql.storage.node.consensus;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.security.Protection;
import javax.net.ssl.KeyManagerFactory;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.grpc.GrpcTlsConfig;
import org.apache.ratis.thirdparty.io.netty.handler.ssl.SslProvider;

/** Makes the Raft port accept only nodes, by the same certificates as the node's main port. */
final class RaftTls {
  private RaftTls() {}

  static Parameters parameters(Protection protection) {
    Parameters parameters = new Parameters();
    KeyManagerFactory keys = protection.keys();
    if (keys != null) {
      GrpcTlsConfig.Builder tls = GrpcTlsConfig.newBuilder();
      tls.setKeyManager(keys.getKeyManagers()[0]);
      tls.setTrustManager(requireNonNull(protection.nodes()));
      tls.setMutualTls(true);
      // Ratis would bring its own native library, and the two ports could then judge differently.
      tls.setSslProvider(SslProvider.JDK);
      GrpcConfigKeys.TLS.setConf(parameters, tls.build());
    }
    return parameters;
  }
}
