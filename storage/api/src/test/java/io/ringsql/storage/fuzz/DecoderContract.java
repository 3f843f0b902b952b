package io.ringsql.storage.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.codec.Encoder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What holds for every decoder, whatever bytes it is given: see {@link Target#check}. A subclass is
 * public, since Jazzer makes one in a process of its own.
 */
public abstract class DecoderContract {
  private static final int RANDOM_TRIES = 300;
  private static final int JAZZER_RUNS = 5000;

  /** The profile {@code fuzz} sets this, to run Jazzer for a time and from a new seed. */
  private static final int JAZZER_SECONDS = Integer.getInteger("fuzz.seconds", 0);

  /** About 2 billion and 100 million as varints, 2 billion as an int, and a varint of -1. */
  private static final List<byte[]> FALSE_LENGTHS =
      Stream.of("f0ffffff07", "80c2d72f", "7ffffff0", "ffffffffffffffffff01")
          .map(HexFormat.of()::parseHex)
          .toList();

  protected abstract List<Target> targets();

  @Test
  void falseLengthAnywhereAllocatesNothing() {
    forEachSample(
        (target, sound) -> {
          target.decoder().accept(sound);
          for (int at = 0; at < sound.length; at++) {
            target.check(Arrays.copyOf(sound, at));
            for (byte[] length : FALSE_LENGTHS) {
              target.check(splice(sound, at, 1, length));
              target.check(splice(sound, at, length.length, length));
            }
          }
        });
  }

  @Test
  void damagedAndRandomBytesDecodeOrFailWithASqlState() {
    Random random = new Random(1);
    forEachSample(
        (target, sound) -> {
          for (int i = 0; i < RANDOM_TRIES; i++) {
            byte[] damaged = sound.clone();
            random
                .ints(1 + random.nextInt(3), 0, sound.length)
                .forEach(at -> damaged[at] = (byte) random.nextInt());
            target.check(damaged);
            byte[] noise = new byte[random.nextInt(24)];
            random.nextBytes(noise);
            target.check(splice(sound, random.nextInt(sound.length), random.nextInt(4), noise));
            target.check(noise);
          }
        });
  }

  @Test
  void jazzerFindsNoFault(@TempDir Path folder) throws IOException, InterruptedException {
    Path corpus = Files.createDirectory(folder.resolve("corpus"));
    List<Target> targets = targets();
    for (int i = 0; i < targets.size(); i++) {
      for (byte[] sound : targets.get(i).samples()) {
        Files.write(
            Files.createTempFile(corpus, null, null), splice(sound, 0, 0, new byte[] {(byte) i}));
      }
    }
    File log = folder.resolve("log").toFile();
    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=" + (JAZZER_SECONDS > 0 ? 4 : 1),
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + JazzerEntry.class.getName(),
                "--target_args=" + getClass().getName(),
                "--instrumentation_includes=io.ringsql.**",
                "--custom_hook_includes=io.ringsql.**",
                "-timeout=30",
                "-seed=" + (JAZZER_SECONDS > 0 ? 0 : 1),
                JAZZER_SECONDS > 0 ? "-max_total_time=" + JAZZER_SECONDS : "-runs=" + JAZZER_RUNS,
                corpus.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log)
            .start();
    try {
      boolean ended = jazzer.waitFor(JAZZER_SECONDS + 120L, TimeUnit.SECONDS);
      // The rest only tells of progress.
      String report =
          Files.readString(log.toPath(), ISO_8859_1).replaceAll("(?m)^(#|INFO).*\\R", "");

      assertThat(ended && jazzer.exitValue() == 0).as(report).isTrue();
      assertThat(report).containsPattern("Done \\d+ runs");
    } finally {
      jazzer.destroyForcibly();
    }
  }

  private void forEachSample(BiConsumer<Target, byte[]> test) {
    targets().forEach(target -> target.samples().forEach(sound -> test.accept(target, sound)));
  }

  private static byte[] splice(byte[] bytes, int at, int removed, byte[] added) {
    int rest = Math.min(at + removed, bytes.length);
    return new Encoder()
        .writeRaw(Arrays.copyOf(bytes, at))
        .writeRaw(added)
        .writeRaw(Arrays.copyOfRange(bytes, rest, bytes.length))
        .toArray();
  }
}
