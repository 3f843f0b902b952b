package io.ringsql.storage.fuzz;

import java.util.Arrays;
import java.util.List;

/** What Jazzer calls. An input's first byte picks one of a {@link DecoderContract}'s targets. */
public final class JazzerEntry {
  /** Jazzer's hooks allocate too, on each comparison of strings. */
  private static final int HOOK_SLACK = 16;

  private static List<Target> targets;

  private JazzerEntry() {}

  public static void fuzzerInitialize(String[] arguments) throws ReflectiveOperationException {
    targets =
        Class.forName(arguments[0])
            .asSubclass(DecoderContract.class)
            .getConstructor()
            .newInstance()
            .targets();
  }

  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length > 0) {
      Target target = targets.get(Byte.toUnsignedInt(input[0]) % targets.size());
      target.check(Arrays.copyOfRange(input, 1, input.length), HOOK_SLACK);
    }
  }
}
