package io.ringsql.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.storage.error.SqlState;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.commons.io.function.IOSupplier;

/** The text of some statements, and what to call it in an error. */
record Script(String source, String text) {
  static Script read(Path file) {
    return read(file.toString(), () -> Files.readAllBytes(file));
  }

  static Script read(String source, IOSupplier<byte[]> bytes) {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.get())).toString();
      return new Script(source, text.replaceFirst("^\uFEFF", ""));
    } catch (CharacterCodingException e) {
      throw SqlState.INVALID_DATA.error(e, "%s is not UTF-8 text: save it as UTF-8", source);
    } catch (NoSuchFileException e) {
      throw SqlState.IO_ERROR.error(e, "%s does not exist", source);
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot read %s: %s", source, e);
    }
  }
}
