package io.ringsql.storage.node.handoff;

import io.ringsql.storage.local.format.Deletion;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.ring.protocol.Request;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Merges hints into one request for each epoch and table. A replica refuses a stale hint by its
 * epoch and table alone, so it never has to refuse a request of which it would accept a part.
 */
final class HintMerger {
  private record Group(long epoch, long table) {}

  private final Map<Group, Update> groups = new LinkedHashMap<>();

  void add(long epoch, Update update) {
    for (StoredRow row : update.rows()) {
      group(epoch, row.key()).rows().add(row);
    }
    for (Deletion deletion : update.deletions()) {
      group(epoch, deletion.span().start()).deletions().add(deletion);
    }
  }

  List<Request.Hint> merged() {
    List<Request.Hint> hints = new ArrayList<>();
    groups.forEach(
        (group, update) ->
            hints.add(new Request.Hint(group.epoch(), List.of(group.table()), update.encode())));
    return hints;
  }

  private Update group(long epoch, byte[] key) {
    return groups.computeIfAbsent(
        new Group(epoch, Keys.tableId(key)),
        group -> new Update(new ArrayList<>(), new ArrayList<>()));
  }
}
