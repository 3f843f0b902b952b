package io.ringsql.driver;

import io.ringsql.storage.Store;
import io.ringsql.storage.StoreProvider;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Serves {@code jdbc:ringsql:stalling://} URLs with embedded stores whose reads never answer. */
public final class StallingStores implements StoreProvider {
  private static final Map<String, Control> CONTROLS = new ConcurrentHashMap<>();

  /** A test's hold on one store. */
  static final class Control {
    final CompletableFuture<Void> readWaits = new CompletableFuture<>();
    final CompletableFuture<Void> readClosed = new CompletableFuture<>();
    final CompletableFuture<Void> storeClosed = new CompletableFuture<>();
    final String url;
    private final Path folder;

    /** Opening the store and refreshing its schema wait for this, and fail if it does. */
    volatile CompletableFuture<Void> reachable = CompletableFuture.completedFuture(null);

    volatile StoreTarget openedWith;

    Control(Path folder) {
      String name = UUID.randomUUID().toString();
      this.folder = folder;
      this.url = "jdbc:ringsql:stalling://" + name;
      CONTROLS.put(name, this);
    }
  }

  @Override
  public String scheme() {
    return "stalling";
  }

  @Override
  public Store open(StoreTarget target, Duration timeout) {
    Control control = CONTROLS.get(target.location());
    control.openedWith = target;
    control.reachable.join();
    Store store = new StoreTarget("embedded", control.folder.toString()).open(timeout);
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("read")) {
                return new StalledRead(control);
              } else if (method.getName().equals("refreshSchema")) {
                control.reachable.join();
              }
              try {
                return method.invoke(store, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              } finally {
                if (method.getName().equals("close")) {
                  control.storeClosed.complete(null);
                }
              }
            });
  }

  private record StalledRead(Control control) implements Pages {
    @Override
    public Page next() {
      control.readWaits.complete(null);
      control.readClosed.join();
      throw SqlState.CANCELLED.error("The read was closed");
    }

    @Override
    public Set<String> nodesAsked() {
      return Set.of();
    }

    @Override
    public void close() {
      control.readClosed.complete(null);
    }
  }
}
