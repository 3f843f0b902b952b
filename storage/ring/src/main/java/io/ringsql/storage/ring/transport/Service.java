package io.ringsql.storage.ring.transport;

import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import java.util.concurrent.CompletableFuture;

/** A node's side of a {@link Transport}. */
public interface Service {
  /** Starts on a request. It is called on a thread that must not be blocked for long. */
  CompletableFuture<Response> serve(Request request, Deadline deadline);
}
